#include "formats/ldtk/ldtk.h"
#include "formats/reading.h"
#include "level/map.h"

/* These write JSON with ' for ". */
#define PROJECT(defs, levels) "{'jsonVersion':'1.5.3','defs':{" defs "},'levels':[" levels "]}"
#define LEVEL(name, width, height, rest)                                                           \
    "{'identifier':'" name "','iid':'id-" name "','pxWid':" #width ",'pxHei':" #height "," rest "}"
#define LAYERS(layers) "'layerInstances':[" layers "]"
#define LAYER(type, grid, columns, rows, rest)                                                     \
    "{'__identifier':'" type "','__type':'" type "','layerDefUid':1,'__gridSize':" #grid           \
    ",'__cWid':" #columns ",'__cHei':" #rows "," rest "}"
#define INT_GRID(grid, columns, rows, values)                                                      \
    LAYER("IntGrid", grid, columns, rows, "'intGridCsv':[" values "]")
#define ENTITIES(entities) LAYER("Entities", 16, 4, 4, "'entityInstances':[" entities "]")
#define ROOM(name, x, y, neighbour)                                                                \
    LEVEL(name, 48, 48,                                                                            \
          "'worldX':" #x ",'worldY':" #y ",'__neighbours':[{'levelIid':'id-" neighbour             \
          "'}]," LAYERS(""))

typedef struct {
    char texts[2][4096];
    archived_file files[3];
} project;

static archived_file *files_of(project *saved, const char *json, const char *level_file) {
    const char *const texts[] = {json, level_file};
    *saved = (project){0};
    for (int file = 0; file < 2 && texts[file]; file++) {
        for (size_t i = 0; texts[file][i]; i++)
            saved->texts[file][i] = (char)(texts[file][i] == '\'' ? '"' : texts[file][i]);
        saved->files[file] =
            (archived_file){file == 0 ? "maps/a.ldtk" : "maps/a/A.ldtkl", saved->texts[file], 0};
    }
    return saved->files;
}

static pf_maps read_project(const char *json, const char *level) {
    project saved;
    assert_survives_failed_allocations(files_of(&saved, json, NULL));
    return read_archive(saved.files, level);
}

static void assert_first_level(const char *json, const char *tiles) {
    pf_maps maps = read_project(json, NULL);
    assert_tiles(maps.items[0], tiles);
    pf_maps_free(NULL, &maps);
}

static void assert_project_refused(const char *json, const char *level_file, const char *want) {
    project saved;
    archived_file *files = files_of(&saved, json, level_file);
    const pf_source source = {files->path, files->text, strlen(files->text)};
    assert_false(assert_source_refused(files, source, PF_FORMAT_AUTO, want));
}

static void assert_described(pf_text *text, const char *want) {
    assert_string_equal(pf_text_string(text), want);
    pf_text_free(text);
}

static void assert_properties(pf_properties properties, const char *want) {
    pf_text text = {0};
    for (size_t i = 0; i < properties.count; i++)
        pf_text_format(&text, "%s=%s;", properties.items[i].key, properties.items[i].value);
    assert_described(&text, want);
}

static void assert_covers(const pf_object *object, const char *want) {
    pf_text text = {0};
    pf_text_format(&text, "%d,%d:", object->anchor.x, object->anchor.y);
    for (const pf_span *span = object->spans.items;
         span < object->spans.items + object->spans.count; span++)
        pf_text_format(&text, " %d,%d+%d", span->x, span->y, span->length);
    assert_described(&text, want);
}

static void assert_borders(const pf_map *map, const char *want) {
    pf_text text = {0};
    for (size_t i = 0; i < map->border_count; i++) {
        const pf_border border = map->borders[i];
        pf_text_format(&text, "%s %d,%d-%d,%d by %d,%d", border.level, border.first.x,
                       border.first.y, border.last.x, border.last.y, border.shift.x,
                       border.shift.y);
    }
    assert_described(&text, want);
}

static void the_first_layer_is_on_top(void **state) {
    (void)state;
    assert_first_level(
        PROJECT("", LEVEL("A", 48, 16,
                          LAYERS(INT_GRID(16, 3, 1, "1,0,0") "," INT_GRID(16, 3, 1, "2,2,0")))),
        "1,2,-");
}

static void cells_are_those_of_the_finest_int_grid(void **state) {
    (void)state;
    assert_first_level(
        PROJECT("", LEVEL("A", 20, 16,
                          LAYERS(INT_GRID(8, 3, 2, "0,0,0,0,0,3") "," INT_GRID(16, 2, 1, "1,0")))),
        "1,1,-/1,1,3");
    assert_first_level(
        PROJECT("", LEVEL("A", 32, 16,
                          LAYERS(LAYER("Tiles", 4, 8, 4,
                                       "'gridTiles':[{'px':[28,0],'t':0}]") "," INT_GRID(16, 2, 1,
                                                                                         "0,0")))),
        "-,0");
}

static void an_offset_moves_cells_but_not_the_counts(void **state) {
    (void)state;
    pf_maps maps =
        read_project(PROJECT("", LEVEL("A", 32, 16,
                                       LAYERS(LAYER("IntGrid", 16, 2, 1,
                                                    "'__pxTotalOffsetX':12,'intGridCsv':[5,5]")))),
                     NULL);
    assert_tiles(maps.items[0], "-,5");
    pf_arena arena = {0};
    const pf_tile_histogram *layers = NULL;
    assert_ok(pf_map_histograms(maps.items[0], &arena, &layers));
    assert_int_equal(layers[0].count, 1);
    assert_int_equal(layers[0].items[0].count, 2);
    pf_arena_free(&arena);
    pf_maps_free(NULL, &maps);
}

static void values_and_tiles_are_described(void **state) {
    (void)state;
    pf_maps maps = read_project(
        PROJECT("'layers':[{'uid':1,'intGridValuesGroups':[{'uid':4,'identifier':'walls'}],"
                "'intGridValues':[{'value':7,'identifier':'stone','groupUid':4},{'value':2}]}],"
                "'tilesets':[{'uid':2,'identifier':'Cave','customData':[{'tileId':0,'data':'wet'}],"
                "'enumTags':[{'enumValueId':'Solid','tileIds':[3,0]},{'enumValueId':'Ice','tileIds'"
                ":[0]}]}]",
                LEVEL("A", 16, 16,
                      LAYERS(LAYER("IntGrid", 16, 1, 1,
                                   "'intGridCsv':[7],'__tilesetDefUid':2,'autoLayerTiles':[{'px':["
                                   "0,0],'t':0}]")))),
        NULL);
    const pf_layer *pictures = &maps.items[0]->layers[0], *values = &maps.items[0]->layers[1];
    assert_tiles(maps.items[0], "7");
    assert_true(pictures->is_decoration && !values->is_decoration);
    assert_string_equal(pf_tileset_tile(values->tileset, 7)->name, "stone");
    assert_string_equal(pf_tileset_tile(values->tileset, 7)->class_name, "walls");
    assert_string_equal(pictures->tileset->name, "Cave");
    assert_string_equal(pf_tileset_tile(pictures->tileset, 3)->class_name, "Solid");
    assert_properties(pf_tileset_tile(pictures->tileset, 0)->properties,
                      "Solid=true;Ice=true;data=wet;");
    pf_maps_free(NULL, &maps);
}

static void an_entity_hangs_from_its_pivot(void **state) {
    (void)state;
    pf_maps maps = read_project(
        PROJECT("'entities':[{'uid':9,'width':8,'height':16,'pivotX':0.5,'pivotY':1}]",
                LEVEL("A", 64, 64,
                      LAYERS(ENTITIES("{'px':[24,32],'__pivot':[0.5,1],'width':16,'height':16},"
                                      "{'px':[8,32],'__pivot':[0.5,1],'width':20,'height':20},"
                                      "{'px':[-32,0],'__pivot':[0,0],'width':16,'height':16},"
                                      "{'x':40,'y':64,'defUid':9}")))),
        NULL);
    const pf_object *objects = maps.items[0]->objects;
    assert_covers(&objects[0], "1,1: 1,1+1");
    assert_covers(&objects[1], "0,0: 0,0+2 0,1+2");
    assert_covers(&objects[2], "-2,0:");
    assert_covers(&objects[3], "2,3: 2,3+1");
    pf_maps_free(NULL, &maps);
}

static void fields_become_properties(void **state) {
    (void)state;
    pf_maps maps = read_project(
        PROJECT(
            "",
            LEVEL("A", 64, 64,
                  LAYERS(ENTITIES(
                      "{'__identifier':'Door','iid':'d1','px':[0,0],'__tags':['wood'],'"
                      "fieldInstances':["
                      "{'__identifier':'Name','__value':'gate'},{'__identifier':'none','__value':"
                      "null},"
                      "{'__identifier':'all','__value':[true,2,2.0,0.1,null]},"
                      "{'__identifier':'at','__value':{'cx':3,'cy':1}},"
                      "{'__identifier':'to','__value':{'entityIid':'d2','levelIid':'id-A'}}]}")))),
        NULL);
    const pf_object *door = maps.items[0]->objects;
    assert_string_equal(door->id, "d1");
    assert_string_equal(door->class_name, "Door");
    assert_string_equal(door->name, "gate");
    assert_properties(
        door->properties,
        "Name=gate;all=true;all=2;all=2;all=0.1;at=3,1;at.x=3;at.y=1;to=d2;to.level=A;tag=wood;");
    pf_maps_free(NULL, &maps);
}

static void old_layers_are_sparse_and_count_from_zero(void **state) {
    (void)state;
    assert_first_level(
        PROJECT("", LEVEL("A", 32, 32,
                          LAYERS(LAYER("IntGrid", 16, 2, 2,
                                       "'intGrid':[{'coordId':1,'v':0},{'coordId':2,'v':4}]")))),
        "-,1/5,-");
    assert_first_level(
        PROJECT("", LEVEL("A", 32, 16,
                          LAYERS(LAYER(
                              "Tiles", 16, 2, 1,
                              "'gridTiles':[{'coordId':1,'tileId':6},{'px':[0,0],'d':[0,8]}]")))),
        "8,6");
}

static void neighbours_share_a_border(void **state) {
    (void)state;
    pf_maps maps =
        read_project(PROJECT("", ROOM("A", 0, 0, "B") "," ROOM("B", 48, 16, "A") "," ROOM(
                                     "C", -8, 48, "A") "," ROOM("D", 48, 48, "A")),
                     NULL);
    assert_borders(maps.items[0], "B 2,1-2,2 by -2,-1");
    assert_borders(maps.items[1], "A 0,0-0,1 by 2,1");
    assert_borders(maps.items[2], "A 1,0-2,0 by -1,2");
    assert_borders(maps.items[3], "");
    pf_maps_free(NULL, &maps);
}

static void a_named_level_comes_with_its_neighbours(void **state) {
    (void)state;
    pf_maps maps = read_project(
        PROJECT("", ROOM("A", 0, 0, "B") "," ROOM("B", 48, 0, "A") "," ROOM("C", 0, 48, "A")), "b");
    assert_int_equal(maps.count, 1);
    assert_int_equal(maps.project_count, 2);
    assert_string_equal(maps.items[0]->name, "B");
    assert_borders(maps.items[0], "A 0,0-0,2 by 2,0");
    pf_maps_free(NULL, &maps);
}

static void a_name_that_worlds_share_is_qualified(void **state) {
    (void)state;
    pf_maps maps = read_project(
        "{'defs':{},'levels':[],'worlds':["
        "{'identifier':'Up','levels':[" ROOM("A", 0, 0, "") "," ROOM(
            "B", 0, 0, "") "]},"
                           "{'identifier':'Down','levels':[" ROOM("A", 0, 0, "") "]}]}",
        NULL);
    assert_string_equal(maps.items[0]->name, "Up/A");
    assert_string_equal(maps.items[1]->name, "B");
    assert_string_equal(maps.items[2]->name, "Down/A");
    pf_maps_free(NULL, &maps);
}

static void a_level_may_have_its_own_file(void **state) {
    (void)state;
    const char *json =
        PROJECT("", LEVEL("A", 32, 16, "'layerInstances':null,'externalRelPath':'a/A.ldtkl'"));
    project saved;
    pf_maps maps = read_archive(
        files_of(&saved, json, LEVEL("A", 32, 16, LAYERS(INT_GRID(16, 2, 1, "0,1")))), NULL);
    assert_tiles(maps.items[0], "-,1");
    pf_maps_free(NULL, &maps);
    assert_survives_failed_allocations(saved.files);
    assert_project_refused(json, NULL, "maps/a/A.ldtkl: cannot be read");
    assert_project_refused(json, "{\n'pxWid':", "maps/a/A.ldtkl:2:8: the JSON is cut short");
}

static void levels_may_not_share_a_file(void **state) {
    (void)state;
    assert_project_refused(PROJECT("", "{'externalRelPath':'a/A.ldtkl'},"
                                       "{'externalRelPath':'./a/A.ldtkl'}"),
                           LEVEL("A", 16, 16, LAYERS("")),
                           "two levels are both kept in 'maps/a/A.ldtkl'");
}

static void damaged_projects_are_refused(void **state) {
    (void)state;
    static const char *const EXAMPLES[][2] = {
        {PROJECT("", ""), "the project has no levels"},
        {PROJECT("", LEVEL("A", 16, 16, "'layerInstances':null")),
         "level 'A' has no layerInstances"},
        {PROJECT("", LEVEL("A", 32, 16, LAYERS(INT_GRID(16, 2, 1, "1")))),
         "layer 'IntGrid' of level 'A' is the wrong size"},
        {PROJECT("", LEVEL("A", 16, 16, LAYERS(INT_GRID(16, 1, 1, "'x'")))), "not a whole number"},
        {PROJECT("", LEVEL("A", 16, 16, LAYERS(INT_GRID(0, 1, 1, "1")))), "no usable __gridSize"},
        {PROJECT("", LEVEL("A", 16, 16, LAYERS(LAYER("Maze", 16, 1, 1, "'a':1")))),
         "unknown __type"},
        {PROJECT("", LEVEL("A", 16, 16, LAYERS(ENTITIES("{}")))), "an entity with no position"},
        {PROJECT("", LEVEL("A", 16, 16,
                           LAYERS(LAYER("IntGrid", 16, 1, 1, "'intGrid':[{'coordId':1,'v':0}]")))),
         "has a cell outside"},
        {PROJECT("", LEVEL("A", 1e300, 16, LAYERS(""))), "over the limit of 32767 a side"},
    };
    for (size_t i = 0; i < PF_COUNT(EXAMPLES); i++)
        assert_project_refused(EXAMPLES[i][0], NULL, EXAMPLES[i][1]);
}

static void assert_list_refused(const char *start, const char *item, int count, const char *end,
                                const char *want) {
    pf_text text = {0};
    pf_text_format(&text, "{\"defs\":{},\"levels\":[%s", start);
    for (int i = 0; i < count; i++) pf_text_add_string(&text, item);
    pf_text_format(&text, "%s]}", end);
    assert_refused("a.ldtk", text.bytes, want);
    pf_text_free(&text);
}

static void projects_are_limited(void **state) {
    (void)state;
    assert_list_refused("", "{},", PF_MAX_PROJECT_LEVELS, "{}", "limit of 65536 levels");
    assert_list_refused("{\"identifier\":\"", "a", PF_MAX_LEVEL_NAME + 1, "\"}",
                        "limit of 256 bytes");
    assert_list_refused(
        "{\"pxWid\":16384,\"pxHei\":16384,\"layerInstances\":[{\"__type\":\"Entities\","
        "\"__gridSize\":16,\"entityInstances\":[",
        "{\"px\":[0,0],\"width\":16384,\"height\":16384},", 64, "{}]}]}",
        "limit of 67108864 cells");
    assert_list_refused("", "[", JSON_PARSER_MAX_DEPTH, "", "nested past the limit of 2048");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_layer_is_on_top),
        cmocka_unit_test(cells_are_those_of_the_finest_int_grid),
        cmocka_unit_test(an_offset_moves_cells_but_not_the_counts),
        cmocka_unit_test(values_and_tiles_are_described),
        cmocka_unit_test(an_entity_hangs_from_its_pivot),
        cmocka_unit_test(fields_become_properties),
        cmocka_unit_test(old_layers_are_sparse_and_count_from_zero),
        cmocka_unit_test(neighbours_share_a_border),
        cmocka_unit_test(a_named_level_comes_with_its_neighbours),
        cmocka_unit_test(a_name_that_worlds_share_is_qualified),
        cmocka_unit_test(a_level_may_have_its_own_file),
        cmocka_unit_test(levels_may_not_share_a_file),
        cmocka_unit_test(damaged_projects_are_refused),
        cmocka_unit_test(projects_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
