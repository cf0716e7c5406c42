#include "check/scenes.h"

#include "base/memory.h"

/* clang-format off */
#define TEXT(name, contents) {.path = (name), .text = (contents)}
#define MAP(name, objects) TEXT(name ".tmx", ROOM(OPEN, objects))

#define STAIRS(x, to) THING("stairs", "", x, to)
#define KEY(x, colour) THING("key", colour, x, "")
#define DOOR(x, colour) THING("door", colour, x, "")
#define DOORWAY(x, name, to) THING("stairs", name, x, to)
#define GOAL(x) THING("goal", "", x, "")

#define ENTRIES CONFIG "[tiles]\nexit = object class=stairs \"prop.to={level} {entry}\"\n"
#define LEVEL_ONLY CONFIG "[tiles]\nexit = object class=stairs prop.to={level}\nspawn = S\nexit = E\n"
#define OPTIONAL "[check]\nwarps = optional\n"
#define FISH CONFIG "[agent.fish]\nsolid = layer=Walls id=1\n"
#define LOCKS CONFIG "[tiles]\nexit = object class=goal\n" \
    "key = object class=key name={name}\ndoor = object class=door name={name}\n"
#define PORTALS CONFIG "[tiles]\nportal = object class=stairs prop.to={target}\n" \
    "exit = object class=goal\n"
#define GOLD CONFIG "[tiles]\nkey.gold = object class=key\ndoor.gold = object class=door\n"

#define WEST MAP("west", START(1) WARP(4, "cave 1 0"))
#define CAVE(walls) TEXT("cave.tmx", ROOM(walls, WARP(0, "west 3 0") WARP(4, "east 1 0")))
#define EAST MAP("east", WARP(0, "cave 3 0"))
#define BRANCHES MAP("a", WARP(0, "b 0 0") START(1) WARP(2, "c 0 0")), \
    MAP("b", KEY(1, "red") WARP(2, "d 0 0")), MAP("c", KEY(1, "blue") WARP(2, "d 0 0"))
#define ALL "cave.tmx east.tmx west.tmx"

/* An LDtk project of three levels in a row, each two cells square. The spawn is in the first. */
#define LEVEL(name, x, walls, entities, neighbours) \
    "{\"identifier\":\"" name "\",\"iid\":\"" name "\",\"worldX\":" #x ",\"worldY\":0," \
    "\"worldDepth\":0,\"pxWid\":2,\"pxHei\":2,\"__neighbours\":[" neighbours "]," \
    "\"layerInstances\":[{\"__identifier\":\"Things\",\"__type\":\"Entities\",\"__cWid\":2," \
    "\"__cHei\":2,\"__gridSize\":1,\"entityInstances\":[" entities "]}," \
    "{\"__identifier\":\"Walls\",\"__type\":\"IntGrid\",\"__cWid\":2,\"__cHei\":2," \
    "\"__gridSize\":1,\"intGridCsv\":[" walls "]}]}"
#define NEXT_TO(name, side) "{\"levelIid\":\"" name "\",\"dir\":\"" side "\"}"
#define CORNER(kind) "{\"__identifier\":\"" kind "\",\"iid\":\"p\",\"px\":[0,0]," \
    "\"__pivot\":[0,0],\"width\":1,\"height\":1}"
#define PROJECT_WITH(walls, in_first, in_second) TEXT("world.ldtk", \
    "{\"jsonVersion\":\"1.5.3\",\"worldLayout\":\"Free\",\"defs\":{},\"levels\":[" \
    LEVEL("A", 0, "0,0,0,0", in_first, NEXT_TO("B", "e")) "," \
    LEVEL("B", 2, walls, in_second, NEXT_TO("A", "w") "," NEXT_TO("C", "e")) "," \
    LEVEL("C", 4, "0,0,0,0", "", NEXT_TO("B", "w")) "]}")
#define PROJECT(walls) PROJECT_WITH(walls, CORNER("start"), "")

const scene SCENES[] = {
    /* An arrival counts once its exit is reached. */
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .expected = "cave: 1 1; east: 1; west: 1"},
    {CONFIG, {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 - exit-unreachable@4,0[2,0]; east: - no-spawn; west: 1"},
    {CONFIG "start = arrivals\n", {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 1 disconnected@4,0; east: 1; west: 1"},
    {CONFIG "start = east 4,0\n", {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 1; east: 1; west: 1"},
    {CONFIG "start = north 1,0\n", {WEST, CAVE(OPEN), EAST}, "east.tmx",
     .expected = "east: 1; config.ini: link-broken"},

    /* Finding the level that a link names. */
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx", .expected = "east: 1"},
    {CONFIG, {WEST, CAVE(SPLIT), EAST}, "east.tmx", .expected = "east: - no-spawn"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx east.tmx", .expected = "east: 1"},
    {CONFIG, {WEST}, "west.tmx", .expected = "west: 3 link-broken@4,0"},
    {CONFIG, {WEST, TEXT("cave.tmx", "<map")}, "west.tmx", .expected = "west: 3 link-broken@4,0"},
    {CONFIG, {WEST, TEXT("cave.tmx", "<map")}, "west.tmx cave.tmx",
     .expected = "west: 3; cave: unreadable"},
    {CONFIG, {WEST, TEXT("cave.txt", "#..E\n")}, "west.tmx cave.txt",
     .expected = "west: 3; cave: 2"},
    {CONFIG, {WEST, MAP("deep/cave", WARP(0, "../west.lua 3 0"))}, "west.tmx deep/cave.tmx",
     .expected = "west: 1; cave: 1"},
    {CONFIG, {WEST, TEXT("a/cave.txt", "SE\n"), TEXT("b/cave.txt", "SE\n")},
     "west.tmx a/cave.txt b/cave.txt", .expected = "west: 3 link-broken@4,0; cave: 1; cave: 1"},

    /* Where a link ends. */
    {CONFIG, {WEST, CAVE("0,1,0,0,0"), EAST}, "cave.tmx",
     .expected = "cave: - - spawn-blocked@1,0"},
    {CONFIG, {MAP("a", START(0) WARP(1, "a 9 0"))}, "a.tmx", .expected = "a: 1 spawn-blocked@9,0"},
    {CONFIG, {TEXT("a.tmx", ROOM(SPLIT, START(0) WARP(1, "a 3 0")))}, "a.tmx",
     .expected = "a: 1 spawn-stranded@3,0"},
    {ENTRIES, {MAP("a", STAIRS(0, "b top") START(1) STAIRS(3, "b attic")),
               MAP("b", THING("mark", "Top", 4, "") STAIRS(0, "a 71"))},
     "a.tmx b.tmx", .expected = "a: 1 2 link-broken@3,0; b: 4"},

    {ENTRIES, {MAP("a", START(0) STAIRS(4, "b top")),
               MAP("b", THING("bat", "top", 4, "") DOORWAY(0, "top", "a 70"))},
     "b.tmx a.tmx", .expected = "b: 2; a: 4"},
    {ENTRIES, {MAP("a", START(0) STAIRS(4, "b top")),
               MAP("b", DOORWAY(0, "top", "a 70") DOORWAY(4, "top", "a 70"))},
     "a.tmx", .expected = "a: 4 link-broken@4,0"},
    {ENTRIES, {MAP("a", STAIRS(0, "a 71") START(1) STAIRS(4, "nowhere"))}, "a.tmx",
     .expected = "a: 1 3 link-broken@4,0"},
    {LEVEL_ONLY, {MAP("a", START(0) STAIRS(4, "b")), TEXT("b.txt", "S.E\n")}, "a.tmx",
     .expected = "a: 4"},
    {LEVEL_ONLY, {MAP("a", START(0) STAIRS(4, "b")), TEXT("b.txt", "..E\n")}, "a.tmx",
     .expected = "a: 4 link-broken@4,0"},
    {CONFIG, {WEST, CAVE("0,1,0,0,0"), EAST}, "west.tmx", .expected = "west: 3 link-broken@4,0"},

    /* The halves of a level must be joined, if only by a walk through other levels. */
    {CONFIG, {WEST, CAVE(SPLIT), MAP("east", WARP(0, "cave 3 0") START(4))}, ALL,
     .expected = "cave: 1 1 disconnected@4,0; east: 1; west: 1"},
    {CONFIG "start = arrivals\n",
     {MAP("west", WARP(0, "east 3 0") WARP(4, "cave 1 0")), CAVE(SPLIT),
      MAP("east", WARP(0, "cave 3 0") WARP(4, "west 1 0"))},
     ALL, .expected = "cave: 1 1; east: 1 1; west: 1 1"},

    /* A portal's target must exist, unless it is unset or the portal is also a way out. */
    {PORTALS, {MAP("a", START(0) STAIRS(1, "74") STAIRS(2, "99") STAIRS(3, "0") GOAL(4))}, "a.tmx",
     .expected = "a: 2 link-broken@2,0"},
    {PORTALS "exit = object class=stairs prop.to={level}\n",
     {MAP("a", START(0) STAIRS(1, "b")), TEXT("b.txt", "SE\n")}, "a.tmx", .expected = "a: 1"},

    /* Kept keys are carried along, but those of ways that exclude each other do not add up. */
    {LOCKS, {MAP("a", KEY(0, "red") START(1) WARP(4, "b 0 0")), MAP("b", WARP(4, "c 0 0")),
             MAP("c", DOOR(2, "red") GOAL(4))},
     "c.tmx a.tmx", .expected = "c: 4; a: 3"},
    {LOCKS, {MAP("a", KEY(0, "red") START(1) WARP(4, "b 2 0")), MAP("b", DOOR(2, "red") GOAL(4))},
     "a.tmx b.tmx", .expected = "a: 3; b: 2"},
    {LOCKS "[check]\nkeys = spent\n",
     {MAP("a", KEY(0, "red") START(1) WARP(4, "b 0 0")), MAP("b", DOOR(2, "red") GOAL(4))},
     "a.tmx b.tmx", .expected = "a: 3; b: - exit-unreachable@4,0[2,0]"},
    {LOCKS,
     {MAP("a", WARP(0, "b 0 0") START(1) DOOR(2, "red") WARP(4, "c 0 0")),
      MAP("b", KEY(1, "red") WARP(4, "a 1 0")), MAP("c", GOAL(4))},
     "a.tmx c.tmx", .expected = "a: 1 3 exit-partial@4,0; c: 4"},
    {LOCKS, {MAP("a", WARP(0, "b 0 0") START(1) WARP(2, "c 0 0")),
             MAP("b", KEY(1, "red") WARP(2, "d 0 0")), MAP("c", KEY(1, "blue") WARP(2, "d 1 0")),
             MAP("d", DOOR(2, "red") DOOR(3, "blue") GOAL(4))},
     "a.tmx d.tmx", .expected = "a: 1 1; d: - exit-unreachable@4,0[3,0]"},
    {LOCKS OPTIONAL,
     {MAP("a", WARP(0, "b 0 0") START(1) WARP(2, "c 0 0") WARP(4, "d 0 0")),
      MAP("b", KEY(1, "red") WARP(2, "a 1 0")), MAP("c", KEY(1, "blue") WARP(2, "a 1 0")),
      MAP("d", DOOR(2, "red") DOOR(3, "blue") GOAL(4))},
     "a.tmx d.tmx", .expected = "a: 1 1 3; d: 4"},

    /* Two branches that meet on one cell each keep their key. */
    {LOCKS, {BRANCHES, MAP("d", DOOR(2, "red") GOAL(4))}, "d.tmx a.tmx", .expected = "d: 4; a: 1 1"},
    {LOCKS, {BRANCHES, MAP("d", DOOR(2, "blue") GOAL(4))}, "d.tmx a.tmx", .expected = "d: 4; a: 1 1"},
    {LOCKS, {BRANCHES, MAP("d", DOOR(2, "red") DOOR(3, "blue") GOAL(4))}, "d.tmx a.tmx",
     .expected = "d: - exit-unreachable@4,0[3,0]; a: 1 1"},

    /* A warp takes the player away, but not straight back. */
    {LOCKS, {MAP("a", START(0) WARP(2, "b 0 0") GOAL(4)), MAP("b", GOAL(4))}, "a.tmx",
     .expected = "a: 2 - exit-unreachable@4,0"},
    {LOCKS OPTIONAL, {MAP("a", START(0) WARP(2, "b 0 0") GOAL(4)), MAP("b", GOAL(4))}, "a.tmx",
     .expected = "a: 2 4"},
    {LOCKS, {MAP("a", GOAL(0) START(1) WARP(2, "a 1 0") KEY(4, "red"))}, "a.tmx",
     .expected = "a: 1 1 key-unreachable@4,0"},
    {LOCKS, {MAP("a", START(0) WARP(4, "b 2 0")), MAP("b", WARP(2, "a 3 0") GOAL(4))}, "b.tmx a.tmx",
     .expected = "b: 2 2; a: 1"},
    {ENTRIES "[check]\nstart = arrivals\n" OPTIONAL,
     {MAP("a", DOORWAY(4, "east", "b west")), TEXT("b.tmx", ROOM("0,1,1,1,1", DOORWAY(0, "west", "a east")))},
     "a.tmx b.tmx", .expected = "a: 0; b: 0 spawn-blocked@0,0"},

    /* Each agent gets as far as it can by itself. */
    {FISH "[check]\nagents = fish\n", {WEST, CAVE("0,0,2,0,0"), EAST}, "east.tmx",
     .expected = "east: - no-spawn"},
    {CONFIG "agents = ogre\n[agent.ogre]\nsolid = object class=gap\n",
     {WEST, MAP("cave", WARP(0, "west 3 0") THING("gap", "", 2, "") WARP(4, "east 1 0")), EAST},
     "east.tmx", .expected = "east: 1 no-spawn/ogre"},
    {FISH, {WEST, CAVE("0,0,2,0,0"), EAST}, "east.tmx", .expected = "east: 1", .agent = "fish"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .expected = "config: unreadable", .agent = "fish"},

    /* Projects and their borders. */
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "A: 0; B: 0 0; C: 0"},
    {CONFIG, {PROJECT("0,1,1,0")}, "world.ldtk",
     .expected = "A: 0; B: 0 - spawn-blocked@0,0 exit-unreachable@1,1[1,0]; C: - no-spawn"},
    {GOLD, {PROJECT_WITH("0,0,1,1", CORNER("start"), CORNER("door"))}, "world.ldtk",
     .expected = "A: 1; B: - - no-spawn; C: - no-spawn"},
    {GOLD, {PROJECT_WITH("0,0,1,1", CORNER("start") "," CORNER("key"), CORNER("door"))},
     "world.ldtk", .expected = "A: 0; B: 0 0; C: 0"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "C: 0", .level = "c"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "world: unreadable", .level = "D"},
    {CONFIG, {PROJECT("0,0,0,0")}, "+world.ldtk", .expected = "", .level = "D"},

    /* Files and configs. */
    {TILES "door = object class=dor\n", {WEST, CAVE(SPLIT), EAST}, "west.tmx",
     .expected = "west: 1; config.ini: unused-selector"},
    {CONFIG, {TEXT("a.txt", "SE\n"), TEXT("b.json", "{}")}, "+b.json lost.txt a.txt",
     .expected = "lost: unreadable; a: 1"},
    {"[tiles]\nwalkabel = 0\n", {TEXT("a.txt", "SE\n"), TEXT("b.txt", "SE\n")}, "a.txt b.txt",
     .expected = "config: unreadable"},
    {"", {TEXT("a.tmx", ROOM(SPLIT, START(0) START(1) THING("exit", "", 1, "")))}, "a.tmx",
     .expected = "a: 0 unsure@1,1"},
};
/* clang-format on */

const size_t SCENE_COUNT = PF_COUNT(SCENES);
