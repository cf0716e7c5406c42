/* Small worlds of linked levels, and what checking each must report. */
#ifndef TESTS_CHECK_SCENES_H
#define TESTS_CHECK_SCENES_H

#include "helpers/archive.h"

/* A Tiled map of five cells in a row. */
#define ROOM(walls, objects)                                                                       \
    "<map orientation='orthogonal' width='5' height='1' tilewidth='1' tileheight='1'>"             \
    "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='2'/>"                  \
    "<layer name='Walls' width='5' height='1'><data encoding='csv'>" walls "</data></layer>\n"     \
    "<objectgroup name='things'>" objects "</objectgroup></map>"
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
    const char *named;    /* parted by spaces; one that begins with + was found in a folder */
    const char *expected; /* as summarise_batch gives it */
    const char *level, *agent;
} scene;

extern const scene SCENES[];
extern const size_t SCENE_COUNT;

#endif
