/* The least that can be done with a file. */
#define _POSIX_C_SOURCE 200809L

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include <expat.h>

#include "reference.h"

enum { CHUNK = 64 * 1024 };

/* stat(path): whether the file is there. */
static int stat_file(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, stat(luaL_checkstring(L, 1), &status) == 0);
    return 1;
}

static bool parse(XML_Parser parser, FILE *file) {
    for (size_t size = CHUNK; size == CHUNK;) {
        void *buffer = XML_GetBuffer(parser, CHUNK);
        if (!buffer) return false;
        size = fread(buffer, 1, CHUNK, file);
        if (XML_ParseBuffer(parser, (int)size, size < CHUNK) != XML_STATUS_OK) return false;
    }
    return true;
}

/* expat(path): reads the file with no handlers, and gives whether it is well formed. */
static int expat(lua_State *L) {
    FILE *file = fopen(luaL_checkstring(L, 1), "rb");
    XML_Parser parser = XML_ParserCreate(NULL);
    lua_pushboolean(L, file && parser && parse(parser, file));
    XML_ParserFree(parser);
    if (file) fclose(file);
    return 1;
}

const luaL_Reg file_functions[] = {{"stat", stat_file}, {"expat", expat}, {NULL, NULL}};
