/* Writing small Tiled maps, and describing what was read of them. */
#ifndef TESTS_FORMATS_TILED_TMX_H
#define TESTS_FORMATS_TILED_TMX_H

#include "formats/reading.h"

/* XML may quote with ', and tiles are 10 pixels a side. */
#define TMX(attributes, body) "<map tilewidth='10' tileheight='10' " attributes ">" body "</map>"
#define ROW(body) TMX("width='3' height='1'", body)
#define CSV(tiles) "<layer name='a'><data encoding='csv'>" tiles "</data></layer>"
#define OBJECTS(objects) "<objectgroup name='b'>" objects "</objectgroup>"
#define PROPERTIES(properties) "<properties>" properties "</properties>"

#define TMJ(members)                                                                               \
    "{\"type\":\"map\",\"tilewidth\":10,\"tileheight\":10,\"width\":3,\"height\":1," members "}"

/* The map of files[0], which the caller releases. */
pf_map *read_files(archived_file *files);

/* Reads a map, and compares its topmost tiles as assert_tiles does. */
void assert_map_tiles(const char *text, const char *want);

/* Each as "key=value ". */
void describe_properties(pf_properties properties, pf_text *text);

/* "id name/class tile", then its properties, then its spans as "x,y+length". */
void describe_object(const pf_object *object, pf_text *text);

void assert_properties(pf_properties properties, const char *want);
void assert_object(const pf_object *object, const char *want);

#endif
