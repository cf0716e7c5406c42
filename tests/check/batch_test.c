/* Small worlds of linked levels, and what checking each must report. */
#include "check/summary.h"
#include "helpers/archive.h"
#include "helpers/failing_allocator.h"
#include "helpers/test.h"

/* A Tiled map of five cells in a row. */
#define ROOM(walls, objects)                                                                       \
    "<map orientation='orthogonal' width='5' height='1' tilewidth='1' tileheight='1'>"             \
    "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='2'/>"                  \
    "<layer name='Walls' width='5' height='1'><data encoding='csv'>" walls "</data></layer>\n"     \
    "<objectgroup name='things'>" objects "</objectgroup></map>"
/* An open one of two rows. */
#define HALL(objects)                                                                              \
    "<map orientation='orthogonal' width='5' height='2' tilewidth='1' tileheight='1'>"             \
    "<layer name='Walls' width='5' height='2'><data encoding='csv'>" OPEN "," OPEN "</data>"       \
    "</layer><objectgroup name='things'>" objects "</objectgroup></map>"
#define OPEN "0,0,0,0,0"
#define SPLIT "0,0,1,0,0"

#define THING(kind, name, x, to)                                                                   \
    "<object id='7" #x "' type='" kind "' name='" name "' x='" #x "' y='0' width='1' height='1'>"  \
    "<properties><property name='to' value='" to "'/></properties></object>"
#define START(x) THING("start", "", x, "")
#define WARP(x, to) THING("warp", "", x, to)

#define TILES                                                                                      \
    "[movement]\norigin = 0\n[tiles]\nsolid = layer=Walls\nspawn = object class=start\n"           \
    "exit = object class=warp \"prop.to={level} {x} {y}\"\n"
#define CONFIG TILES "[check]\nunused-selector = off\n"

typedef struct {
    const char *config;
    archived_file files[5];
    const char *named;    /* separated by spaces; one that begins with + was found in a folder */
    const char *expected; /* as summarise_batch gives it */
    const char *level, *agent;
    bool is_edited; /* for pf_validate_linked: the cell 2,0 is made solid */
} world_example;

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
#define BUTTON(x, door) THING("button", "", x, door)
#define BUTTONS CONFIG "[tiles]\nexit = object class=goal\nkey = object class=button prop.to={target}\n" \
    "door = object class=door prop.colour={name}\nproject =\n"
#define RUBBLE CONFIG "[tiles]\nopens = object class=rubble\n"
#define GOLD CONFIG "[tiles]\nkey.gold = object class=key\ndoor.gold = object class=door\n"

#define WEST MAP("west", START(1) WARP(4, "cave 1 0"))
#define CAVE(walls) TEXT("cave.tmx", ROOM(walls, WARP(0, "west 3 0") WARP(4, "east 1 0")))
#define EAST MAP("east", WARP(0, "cave 3 0"))
#define KEY_BEHIND_DOOR \
    MAP("cave", WARP(0, "west 3 0") DOOR(2, "red") KEY(3, "red") WARP(4, "east 1 0"))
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

static const world_example WORLDS[] = {
    /* An arrival counts once its exit is reached. */
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .expected = "cave: 3 3; east: 1; west: 3"},
    {CONFIG, {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 - exit-unreachable@4,0[2,0]>east; east: 1; west: 3"},
    {CONFIG "start = arrivals\n", {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 1 disconnected@4,0; east: 1; west: 3"},
    {CONFIG "start = east 4,0\n", {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 1 disconnected@4,0; east: 4; west: 3"},
    {CONFIG "start = east 4,0\nstart = west 1,0\n", {WEST, CAVE(SPLIT), EAST}, ALL,
     .expected = "cave: 1 1; east: 4; west: 3"},
    {CONFIG "start = north 1,0\n", {WEST, CAVE(OPEN), EAST}, "east.tmx",
     .expected = "east: 1; config.ini: link-broken"},

    /* An arrival behind a locked door is no start, unless the config names it. */
    {LOCKS "[check]\nstart = arrivals\n", {WEST, KEY_BEHIND_DOOR, EAST}, ALL,
     .expected = "cave: 1 - exit-unreachable@4,0[2,0]>east key-unreachable@3,0; east: 1; west: 3"},
    {LOCKS "[check]\nstart = arrivals\nstart = east 1,0\n", {WEST, KEY_BEHIND_DOOR, EAST}, ALL,
     .expected = "cave: 3 3; east: 1; west: 3"},

    /* Finding the level that a link names. */
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx", .expected = "east: 1"},
    {CONFIG, {WEST, CAVE(SPLIT), EAST}, "east.tmx", .expected = "east: 1 no-spawn"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, "east.tmx east.tmx", .expected = "east: 1"},
    {CONFIG, {WEST}, "west.tmx", .expected = "west: 3 link-broken@4,0"},
    {CONFIG, {WEST, TEXT("cave.tmx", "<map")}, "west.tmx", .expected = "west: 3 link-broken@4,0"},
    {CONFIG, {WEST, TEXT("cave.tmx", "<map")}, "west.tmx cave.tmx",
     .expected = "west: 3; cave: unreadable"},
    {CONFIG, {WEST, TEXT("cave.txt", "#..E\n")}, "west.tmx cave.txt",
     .expected = "west: 3; cave: 2"},
    {CONFIG, {WEST, MAP("deep/cave", WARP(0, "../west.lua 3 0"))}, "west.tmx deep/cave.tmx",
     .expected = "west: 3; cave: 1"},
    {CONFIG, {WEST, TEXT("a/cave.txt", "SE\n"), TEXT("b/cave.txt", "SE\n")},
     "west.tmx a/cave.txt b/cave.txt", .expected = "west: 3 link-broken@4,0; cave: 1; cave: 1"},

    /* Where a link ends. */
    {CONFIG, {WEST, CAVE("0,1,0,0,0"), EAST}, "cave.tmx",
     .expected = "cave: - - spawn-blocked@1,0"},
    {CONFIG, {MAP("a", START(0) WARP(1, "a 9 0"))}, "a.tmx", .expected = "a: 1 spawn-blocked@1,0"},
    {CONFIG, {TEXT("a.tmx", ROOM(SPLIT, START(0) WARP(1, "a 3 0")))}, "a.tmx",
     .expected = "a: 1 spawn-stranded@1,0"},
    {ENTRIES, {MAP("a", STAIRS(0, "b top") START(1) STAIRS(3, "b attic")),
               MAP("b", THING("mark", "Top", 4, "") STAIRS(0, "a 71"))},
     "a.tmx b.tmx", .expected = "a: 1 2 link-broken@3,0; b: 4"},

    {ENTRIES, {MAP("a", START(0) STAIRS(4, "b top")),
               MAP("b", THING("bat", "top", 4, "") DOORWAY(0, "top", "a 70"))},
     "b.tmx a.tmx", .expected = "b: 2; a: 4"},
    {ENTRIES, {MAP("a", START(0) STAIRS(4, "b top")),
               MAP("b", DOORWAY(0, "top", "a 70") DOORWAY(4, "top", "a 70"))},
     "a.tmx", .expected = "a: 4 link-broken@4,0>b"},
    {ENTRIES, {MAP("a", STAIRS(0, "a 71") START(1) STAIRS(4, "nowhere"))}, "a.tmx",
     .expected = "a: 1 3 link-broken@4,0"},
    {LEVEL_ONLY, {MAP("a", START(0) STAIRS(4, "b")), TEXT("b.txt", "S.E\n")}, "a.tmx",
     .expected = "a: 4"},
    {LEVEL_ONLY, {MAP("a", START(0) STAIRS(4, "b")), TEXT("b.txt", "..E\n")}, "a.tmx",
     .expected = "a: 4 link-broken@4,0"},
    {CONFIG, {WEST, CAVE("0,1,0,0,0"), EAST}, "west.tmx", .expected = "west: 3 spawn-blocked@4,0>cave>east"},

    /* The halves of a level must be joined, if only by a walk through other levels. */
    {CONFIG, {WEST, CAVE(SPLIT), MAP("east", WARP(0, "cave 3 0") START(4))}, ALL,
     .expected = "cave: 1 1 disconnected@4,0; east: 4; west: 3"},
    {CONFIG "start = arrivals\n",
     {MAP("west", WARP(0, "east 3 0") WARP(4, "cave 1 0")), CAVE(SPLIT),
      MAP("east", WARP(0, "cave 3 0") WARP(4, "west 1 0"))},
     ALL, .expected = "cave: 1 1; east: 3 3; west: 3 3"},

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

    /* Copies of an object in one place are one entry. */
    {ENTRIES, {MAP("a", START(0) DOORWAY(4, "in", "a in") DOORWAY(4, "in", "a in"))}, "a.tmx",
     .expected = "a: 4 2"},

    /* A big body may arrive with any of its cells on the exit. */
    {ENTRIES "[movement]\nsize = 2\n",
     {TEXT("a.tmx", HALL(START(0) DOORWAY(4, "in", "a in")))}, "a.tmx", .expected = "a: 3"},

    /* An exit that leads nowhere takes nobody away. */
    {LOCKS, {MAP("a", START(0) WARP(2, "") GOAL(4))}, "a.tmx", .expected = "a: 2 4 link-broken@2,0"},

    /* A warp takes the player away, but not straight back. */
    {LOCKS, {MAP("a", START(0) WARP(2, "b 0 0") GOAL(4)), MAP("b", GOAL(4))}, "a.tmx",
     .expected = "a: 2 - exit-unreachable@4,0"},
    {LOCKS OPTIONAL, {MAP("a", START(0) WARP(2, "b 0 0") GOAL(4)), MAP("b", GOAL(4))}, "a.tmx",
     .expected = "a: 2 4"},
    {LOCKS, {MAP("a", GOAL(0) START(1) WARP(2, "a 1 0") KEY(4, "red"))}, "a.tmx",
     .expected = "a: 1 1 key-unreachable@4,0"},
    {LOCKS, {MAP("a", START(0) WARP(4, "b 2 0")), MAP("b", WARP(2, "a 3 0") GOAL(4))}, "b.tmx a.tmx",
     .expected = "b: 2 2; a: 4"},
    {ENTRIES "[check]\nstart = arrivals\n" OPTIONAL,
     {MAP("a", DOORWAY(4, "east", "b west")), TEXT("b.tmx", ROOM("0,1,1,1,1", DOORWAY(0, "west", "a east")))},
     "a.tmx b.tmx", .expected = "a: 0; b: 0 spawn-blocked@0,0"},

    /* An exit is warned of a walled-in door in a level that was not named, if it is reached. */
    {CONFIG, {WEST, TEXT("cave.tmx", ROOM("1,0,1,1,1", WARP(1, "west 3 0")))}, "west.tmx",
     .expected = "west: 3 link-broken@4,0"},
    {CONFIG, {TEXT("west.tmx", ROOM(SPLIT, START(1) WARP(4, "cave 1 0"))),
              TEXT("cave.tmx", ROOM("1,0,1,1,1", WARP(1, "west 3 0")))}, "west.tmx",
     .expected = "west: - exit-unreachable@4,0[2,0]>cave"},

    /* Two exits side by side pass a player on. */
    {CONFIG, {WEST, TEXT("cave.tmx", ROOM("1,0,0,1,1", WARP(1, "west 3 0") WARP(2, "east 1 0"))),
              MAP("east", WARP(0, "cave 2 0"))}, ALL, .expected = "cave: 1 1; east: 1; west: 3"},

    /* A ledge that only a cut-off level leads to is no fault of its own level's. */
    {LOCKS, {TEXT("a.tmx", ROOM("0,0,1,1,0", WARP(0, "b 0 0") START(1) WARP(4, "c 0 0"))),
             TEXT("b.tmx", ROOM(SPLIT, WARP(1, "a 1 0") GOAL(4))), MAP("c", WARP(4, "b 3 0"))},
     "a.tmx b.tmx c.tmx", .expected = "a: 1 - exit-unreachable@4,0[2,0 3,0]>c; b: 1 -; c: 4"},
    /* Where either of two walls could be the fault, it is the thinner. */
    {CONFIG OPTIONAL, {TEXT("a.tmx", ROOM("0,0,1,1,0", WARP(0, "b 1 0") START(1) WARP(4, "c 1 0"))),
              TEXT("b.tmx", ROOM(SPLIT, WARP(0, "a 1 0") WARP(4, "c 3 0"))),
              MAP("c", WARP(0, "a 4 0") WARP(4, "b 3 0"))},
     "a.tmx b.tmx c.tmx", .expected = "a: 1 -; b: 1 - exit-unreachable@4,0[2,0]>c; c: 3 3"},
    /* Nor is a door whose key is cut off. */
    {LOCKS, {TEXT("a.tmx", ROOM(SPLIT, WARP(0, "b 1 0") START(1) WARP(4, "c 1 0"))),
             MAP("b", WARP(0, "a 1 0") DOOR(2, "red") GOAL(4)),
             MAP("c", WARP(0, "a 3 0") KEY(2, "red"))},
     "a.tmx b.tmx c.tmx", .expected = "a: 1 - exit-unreachable@4,0[2,0]>c; b: 1 -; c: 1"},
    /* A level that nothing leads to is the cause of those beyond it, unless a link is misspelt. */
    {CONFIG, {MAP("cave", WARP(4, "east 1 0")), MAP("east", WARP(0, "east 3 0"))},
     "cave.tmx east.tmx", .expected = "cave: - no-spawn>east; east: 1"},
    {ENTRIES, {MAP("a", START(0) DOORWAY(4, "out", "bb in")), MAP("b", DOORWAY(0, "in", "a out"))},
     "a.tmx b.tmx", .expected = "a: 4 link-broken@4,0>b; b: -"},

    /* A button opens a door of its own level, and stays pressed. */
    {BUTTONS, {MAP("a", START(0) BUTTON(1, "72") DOOR(2, "") GOAL(4))}, "a.tmx", .expected = "a: 4"},
    {BUTTONS, {MAP("a", START(0) DOOR(2, "") BUTTON(3, "72") GOAL(4))}, "a.tmx",
     .expected = "a: - exit-unreachable@4,0[2,0] key-unreachable@3,0"},
    {BUTTONS, {MAP("a", START(0) BUTTON(1, "72") DOOR(2, "") WARP(4, "b 0 0")),
               MAP("b", DOOR(2, "") BUTTON(3, "72") GOAL(4))},
     "a.tmx b.tmx", .expected = "a: 4; b: - exit-unreachable@4,0[2,0] key-unreachable@3,0"},
    {BUTTONS, {MAP("a", BUTTON(0, "73") START(1) WARP(2, "a 4 0") DOOR(3, "") GOAL(3))}, "a.tmx",
     .expected = "a: 1 1 exit-partial@3,0"},

    {BUTTONS, {TEXT("a.tmx", ROOM("1,0,0,0,0", BUTTON(0, "72") START(1) DOOR(2, "") GOAL(4)))}, "a.tmx",
     .expected = "a: 3"},

    /* An arrival may be on a wall that opens, but a spawn may not. */
    {RUBBLE, {WEST, MAP("cave", WARP(0, "west 3 0") THING("rubble", "", 1, ""))},
     "west.tmx cave.tmx", .expected = "west: 3; cave: 1"},
    {RUBBLE, {MAP("a", START(0) THING("rubble", "", 0, "") WARP(4, "a 1 0"))}, "a.tmx",
     .expected = "a: - spawn-blocked@0,0"},

    /* Each agent gets as far as it can by itself. */
    {FISH "[check]\nagents = fish\n", {WEST, CAVE("0,0,2,0,0"), EAST}, "east.tmx",
     .expected = "east: 1 no-spawn"},
    {CONFIG "agents = ogre\n[agent.ogre]\nsolid = object class=gap\n",
     {WEST, MAP("cave", WARP(0, "west 3 0") THING("gap", "", 2, "") WARP(4, "east 1 0")), EAST},
     "east.tmx", .expected = "east: 1 no-spawn/ogre"},
    {FISH, {WEST, CAVE("0,0,2,0,0"), EAST}, "east.tmx", .expected = "east: 1", .agent = "fish"},
    {CONFIG, {WEST, CAVE(OPEN), EAST}, ALL, .expected = "config: unreadable", .agent = "fish"},

    /* Projects and their borders. */
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "A: 1; B: 1 1; C: 0"},
    {CONFIG, {PROJECT("0,1,1,0")}, "world.ldtk",
     .expected = "A: 1; B: 0 - spawn-blocked@0,0 exit-unreachable@1,1[1,0]>C; C: 0"},
    {GOLD, {PROJECT_WITH("0,0,1,1", CORNER("start"), CORNER("door"))}, "world.ldtk",
     .expected = "A: 1; B: - - no-spawn>C; C: 0"},
    {GOLD, {PROJECT_WITH("0,0,1,1", CORNER("start") "," CORNER("key"), CORNER("door"))},
     "world.ldtk", .expected = "A: 1; B: 1 1; C: 0"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "C: 0", .level = "c"},
    {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "world: unreadable", .level = "D"},
    {CONFIG, {PROJECT("0,0,0,0")}, "+world.ldtk", .expected = "", .level = "D"},

    /* Files and configs. */
    {TILES "door = object class=dor\n", {WEST, CAVE(SPLIT), EAST}, "west.tmx",
     .expected = "west: 3; config.ini: unused-selector"},
    {CONFIG, {TEXT("a.txt", "SE\n"), TEXT("b.json", "{}")}, "+b.json lost.txt a.txt",
     .expected = "lost: unreadable; a: 1"},
    {"[tiles]\nwalkabel = 0\n", {TEXT("a.txt", "SE\n"), TEXT("b.txt", "SE\n")}, "a.txt b.txt",
     .expected = "config: unreadable"},
    {"", {TEXT("a.tmx", ROOM(SPLIT, START(0) START(1) THING("exit", "", 1, "")))}, "a.tmx",
     .expected = "a: 0 unsure@1,1"},
};
/* clang-format on */

typedef struct {
    archived_file files[7];
    pf_files reader;
    char names[128];
    pf_batch_file named[4];
    size_t count;
    pf_batch_options options;
} batch_setup;

static void prepare_batch(batch_setup *setup, const world_example *known) {
    *setup = (batch_setup){
        .files = {{.path = "config.ini", .text = known->config}},
        .reader = {.read = read_archived, .context = setup->files},
        .options = {.load.level = known->level, .agent = known->agent, .files = &setup->reader}};
    memcpy(setup->files + 1, known->files, sizeof known->files);
    memcpy(setup->names, known->named, strlen(known->named));
    for (char *name = strtok(setup->names, " "); name; name = strtok(NULL, " "))
        setup->named[setup->count++] =
            (pf_batch_file){.path = name + (*name == '+'), .found_in_folder = *name == '+'};
}

static void assert_summary(const pf_batch *batch, const char *want) {
    pf_text text = {0};
    summarise_batch(&text, batch);
    assert_string_equal(pf_text_string(&text), want);
    pf_text_free(&text);
}

static void check_details(pf_batch *batch) {
    for (size_t i = 0; i < pf_batch_count(batch); i++) {
        const pf_report *report = pf_batch_report(batch, i);
        pf_level_detail *detail = NULL;
        const pf_status status = pf_batch_detail(batch, i, &detail, NULL);
        if (status == PF_NO_MEMORY) continue;
        assert_status(status, pf_batch_subject(batch, i) == PF_ABOUT_LEVEL ? PF_OK : PF_BAD_INPUT);
        for (size_t exit = 0; detail && exit < report->exit_count; exit++)
            assert_int_equal(detail->walks[exit].count, report->exits[exit].cost + 1);
        pf_level_detail_destroy(detail);
    }
}

static void check_example(const pf_allocator *allocator, void *context) {
    const world_example *known = context;
    batch_setup setup;
    prepare_batch(&setup, known);
    setup.options.lists_files_read = true;
    pf_batch *batch = NULL;
    const pf_status status =
        pf_batch_check(allocator, setup.named, setup.count, &setup.options, &batch);
    if (status == PF_NO_MEMORY) return;
    assert_ok(status);
    assert_summary(batch, known->expected);
    check_details(batch);
    pf_batch_destroy(batch);
}

static void examples_hold_whichever_allocation_fails(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(WORLDS); i++) {
        world_example known = WORLDS[i];
        fail_each_allocation(check_example, &known);
    }
}

static void run_last_first(size_t count, pf_work *work, void *task) {
    while (count > 0) work(task, --count);
}

static void any_worker_gives_the_same_reports(void **state) {
    (void)state;
    for (size_t i = 0; i < PF_COUNT(WORLDS); i++) {
        batch_setup setup;
        prepare_batch(&setup, &WORLDS[i]);
        setup.options.run = run_last_first;
        setup.options.jobs = 3;
        pf_batch *batch = NULL;
        assert_ok(pf_batch_check(NULL, setup.named, setup.count, &setup.options, &batch));
        assert_summary(batch, WORLDS[i].expected);
        pf_batch_destroy(batch);
    }
}

static void note_progress(void *context, size_t done, size_t total) {
    pf_text_format(context, "%zu/%zu ", done, total);
}

static void each_named_file_is_read_once(void **state) {
    (void)state;
    batch_setup setup;
    pf_text progress = {0};
    pf_batch *batch = NULL;
    prepare_batch(&setup, &WORLDS[0]);
    setup.options.progress = note_progress;
    setup.options.progress_context = &progress;
    setup.options.lists_files_read = true;
    assert_ok(pf_batch_check(NULL, setup.named, setup.count, &setup.options, &batch));
    for (const archived_file *file = setup.files; file->path; file++)
        assert_int_equal(file->reads, 1);
    assert_string_equal(progress.bytes, "1/3 2/3 3/3 ");
    assert_string_equal(pf_batch_file_read(batch, 0), "config.ini");
    assert_string_equal(pf_batch_file_read(batch, 3), "west.tmx");
    assert_null(pf_batch_file_read(batch, 4));
    pf_batch_destroy(batch);
    pf_text_free(&progress);
}

static void a_lone_level_follows_only_links_to_itself(void **state) {
    (void)state;
    static const char TEXT[] = ROOM(SPLIT, START(0) WARP(1, "a 3 0") WARP(4, "elsewhere 0 0"));
    pf_load_options options = {0};
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_report *report = NULL;
    assert_ok(pf_config_parse(NULL, "config.ini", CONFIG, strlen(CONFIG), &options.config, NULL));
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_parse(loader, "a.tmx", TEXT, strlen(TEXT), &options, &level, NULL));
    assert_ok(pf_validate(level, &report));
    assert_true(report->exits[1].reachable);
    assert_int_equal(report->errors, 1);
    assert_int_equal(report->warnings, 1);
    assert_string_equal(report->findings[1].question, "links");
    const pf_finding *partial = &report->findings[0];
    assert_string_equal(partial->layer, "things");
    assert_string_equal(partial->object_id, "74");
    assert_int_equal(partial->line, 2);
    pf_report_destroy(report);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
    pf_config_release(options.config);
}

static void validate_with_files(const pf_allocator *allocator, void *context) {
    const world_example *known = context;
    batch_setup setup;
    prepare_batch(&setup, known);
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_report *report = NULL;
    pf_status status = pf_loader_create(allocator, &setup.reader, &loader);
    if (status == PF_OK) status = pf_load(loader, known->named, &setup.options.load, &level, NULL);
    if (status == PF_OK && known->is_edited)
        status = pf_level_override(level, (pf_cell){2, 0}, PF_FORCED_SOLID);
    if (status == PF_OK) status = pf_validate_linked(level, &setup.reader, &report);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
    if (status == PF_NO_MEMORY) return;
    pf_text text = {0};
    summarise(&text, report);
    assert_string_equal(pf_text_string(&text), known->expected);
    pf_text_free(&text);
    pf_report_destroy(report);
}

static void a_loaded_level_is_checked_with_its_world(void **state) {
    (void)state;
    world_example examples[] = {
        {CONFIG, {WEST, CAVE(OPEN), EAST}, "cave.tmx", .expected = "3 3"},
        {CONFIG,
         {WEST, CAVE(OPEN), EAST},
         "cave.tmx",
         .expected = "1 - exit-unreachable@4,0[2,0]>east",
         .is_edited = true},
        {CONFIG, {WEST}, "west.tmx", .expected = "3 link-broken@4,0"},
        {CONFIG, {PROJECT("0,0,0,0")}, "world.ldtk", .expected = "0", .level = "C"},
        {CONFIG, {PROJECT("0,1,1,0")}, "world.ldtk", .expected = "0 no-spawn", .level = "C"},
    };
    for (size_t i = 0; i < PF_COUNT(examples); i++)
        fail_each_allocation(validate_with_files, &examples[i]);
}

/* The ledge's warp lands in a wall of the pit, and nothing in the pit leads back. */
static void a_named_level_is_checked_with_those_that_only_lead_in(void **state) {
    (void)state;
    pf_batch *batch = NULL;
    assert_ok(pf_batch_check(NULL, &(pf_batch_file){.path = "./tests/check/one_way/pit.tmx"}, 1,
                             NULL, &batch));
    assert_summary(batch, "pit: 1 spawn-blocked@2,0");
    pf_batch_destroy(batch);
}

static void a_level_from_the_disk_needs_no_reader_for_its_links(void **state) {
    (void)state;
    pf_loader *loader = NULL;
    pf_level *level = NULL;
    pf_report *report = NULL;
    assert_ok(pf_loader_create(NULL, NULL, &loader));
    assert_ok(pf_load(loader, "tests/check/one_way/pit.tmx", NULL, &level, NULL));
    assert_ok(pf_validate(level, &report));
    assert_int_equal(report->finding_count, 1);
    assert_string_equal(report->findings[0].rule, "spawn-blocked");
    pf_report_destroy(report);
    pf_level_destroy(level);
    pf_loader_destroy(loader);
}

static void a_broken_link_names_its_target(void **state) {
    (void)state;
    const world_example example = {
        ENTRIES, {MAP("a", STAIRS(0, "b top") START(1) STAIRS(2, "b"))}, "a.tmx", .expected = ""};
    batch_setup setup;
    pf_batch *batch = NULL;
    prepare_batch(&setup, &example);
    assert_ok(pf_batch_check(NULL, setup.named, setup.count, &setup.options, &batch));
    assert_string_equal(pf_batch_report(batch, 0)->findings[0].target, "b top");
    assert_string_equal(pf_batch_report(batch, 0)->findings[1].target, "to");
    pf_batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_worker_gives_the_same_reports),
        cmocka_unit_test(examples_hold_whichever_allocation_fails),
        cmocka_unit_test(each_named_file_is_read_once),
        cmocka_unit_test(a_loaded_level_is_checked_with_its_world),
        cmocka_unit_test(a_named_level_is_checked_with_those_that_only_lead_in),
        cmocka_unit_test(a_level_from_the_disk_needs_no_reader_for_its_links),
        cmocka_unit_test(a_broken_link_names_its_target),
        cmocka_unit_test(a_lone_level_follows_only_links_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
