/* Configs, level files and the agents that walk them. An agent's grid answers the queries of
 * pathfind.h.
 *
 * A level, its clones and their agents belong to one thread at a time. A config never changes, and
 * may be shared between threads. A call that fails leaves its level as it was. */
#ifndef PATHFIND_LEVEL_H
#define PATHFIND_LEVEL_H

#include "pathfind.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Tiles ---- */

/* An integer ID that fits 32 bits, signed or not, or a character. */
typedef int64_t pf_tile;

#define PF_NO_TILE INT64_MIN

/* The tile of an ASCII character other than a digit; digits are the IDs 0-9. */
#define PF_CHARACTER(ascii) (((pf_tile)1 << 40) + (ascii))

/* The tile of one UTF-8 character, or PF_NO_TILE if the text is anything else. */
pf_tile pf_tile_of_character(const char *text, size_t size);

/* Writes a character tile as UTF-8 with a final NUL, and returns its size; 0 for an ID. */
size_t pf_tile_character(pf_tile tile, char text[5]);

/* ---- Configs ---- */

typedef struct pf_config pf_config;

/* One line of a config: `value` is written as in the file. */
typedef struct {
    const char *section, *key, *value;
} pf_setting;

/* `name` stands for the file in errors. */
pf_status pf_config_parse(const pf_allocator *allocator, const char *name, const char *text,
                          size_t size, pf_config **config, pf_error *error);

/* With no settings, this gives the defaults. */
pf_status pf_config_create(const pf_allocator *allocator, const pf_setting *settings, size_t count,
                           pf_config **config, pf_error *error);

pf_config *pf_config_retain(pf_config *config);
void pf_config_release(pf_config *config);

/* The name given to pf_config_parse, or NULL. */
const char *pf_config_name(const pf_config *config);

/* Text that is the same for two configs only if they mean the same. */
const char *pf_config_key(const pf_config *config);

/* [cache] memory, in bytes. */
size_t pf_config_cache_budget(const pf_config *config);

/* ---- Loading ---- */

typedef enum {
    PF_FORMAT_AUTO,
    PF_FORMAT_CHARACTERS,
    PF_FORMAT_NUMBERS,
    PF_FORMAT_MAZE,
    PF_FORMAT_MOVINGAI,
    PF_FORMAT_TMX,
    PF_FORMAT_TMJ,
    PF_FORMAT_LDTK,
    PF_FORMAT_COUNT,
} pf_format;

/* "auto", "characters" and so on. */
const char *pf_format_name(pf_format format);

/* Reads levels, and parses each config and tileset that they share once. It does not notice files
 * that change, so it should last for one batch. It belongs to one thread at a time. */
typedef struct pf_loader pf_loader;

/* With no `files`, regular files are read from disk. */
pf_status pf_loader_create(const pf_allocator *allocator, const pf_files *files,
                           pf_loader **loader);
void pf_loader_destroy(pf_loader *loader);

/* Reads the config at `path`. The caller releases it. */
pf_status pf_load_config(pf_loader *loader, const char *path, pf_config **config, pf_error *error);

/* Zeroed, or NULL, means none. */
typedef struct {
    pf_config *config; /* default: the nearest config.ini at or above the file, else the defaults */
    pf_format format;
    const char *level; /* one of a project's levels, by name; default: the first */
} pf_load_options;

typedef struct pf_level pf_level;

/* A level outlives its loader. */
pf_status pf_load(pf_loader *loader, const char *path, const pf_load_options *options,
                  pf_level **level, pf_error *error);

/* Reads a level from memory. `name` stands for the file in errors, and the files that the text
 * refers to are found from it. No config.ini is looked for. */
pf_status pf_parse(pf_loader *loader, const char *name, const char *text, size_t size,
                   const pf_load_options *options, pf_level **level, pf_error *error);

/* A level of width * height tiles, row by row. PF_NO_TILE is solid. `config` may be NULL. */
pf_status pf_level_create(const pf_allocator *allocator, int32_t width, int32_t height,
                          const pf_tile *tiles, pf_config *config, pf_level **level,
                          pf_error *error);

/* ---- Levels ---- */

/* A copy, edits included, in constant time. The two share cells and caches until one is edited. */
pf_status pf_level_clone(const pf_level *level, pf_level **clone);

/* Destroys the level's agents and their grids too. Destroy their fields first. */
void pf_level_destroy(pf_level *level);

int32_t pf_level_width(const pf_level *level);
int32_t pf_level_height(const pf_level *level);
const char *pf_level_name(const pf_level *level);
pf_config *pf_level_config(const pf_level *level);

/* What scripts and the tool call the cell 0,0: `origin`, plus an infinite map's corner. */
pf_cell pf_level_origin(const pf_level *level);

/* The memory that the level holds now, shared parts and its agents' caches included. */
size_t pf_level_bytes(const pf_level *level);

/* `layer` is a name, or "Group/Name", or NULL for the topmost tile; an unknown one is PF_NOT_FOUND.
 * An empty cell is PF_NO_TILE, and setting that empties it, as does 0 in an editor's level. Setting
 * a tile fails with PF_BAD_INPUT if it would give a portal too many cells. */
pf_status pf_level_get(const pf_level *level, pf_cell cell, const char *layer, pf_tile *tile);
pf_status pf_level_set(pf_level *level, pf_cell cell, const char *layer, pf_tile tile);

typedef enum { PF_BY_RULES, PF_FORCED_SOLID, PF_FORCED_FLOOR } pf_override;

/* Makes a cell solid or floor for every agent, or hands it back to the rules. */
pf_status pf_level_override(pf_level *level, pf_cell cell, pf_override override);

/* One step between two different cells, for every agent. A cost of 0 removes it. A portal between
 * the same cells stays as it is. */
pf_status pf_level_link(pf_level *level, pf_cell from, pf_cell to, int32_t cost, bool oneway);

/* A fence for every agent, as in pf_grid_fence, between two cells that are neighbours to the
 * default one. Removing it also removes any tile's or polyline's there, until a tile that brings a
 * fence is next set. */
pf_status pf_level_fence(pf_level *level, pf_cell one, pf_cell other);
pf_status pf_level_unfence(pf_level *level, pf_cell one, pf_cell other);

typedef struct {
    double x, y;
} pf_point;

/* Between pixels and cells (their centres). The cell may be off the level. A level with no tile
 * size has cells one pixel wide. */
pf_cell pf_level_to_cell(const pf_level *level, pf_point pixel);
pf_point pf_level_to_pixel(const pf_level *level, pf_cell cell);

/* The level as lines of text, with a route or a field (or neither) drawn in: * for a route's cells,
 * and the last digit of a field's costs. A character stands for itself; other tiles are # solid,
 * . floor, ~ costly floor, an arrow if one-way, | or _ before a fence, and S, E, k, D or T for a
 * marker. The caller frees it with pf_drawing_free. */
pf_status pf_level_draw(pf_level *level, const pf_route *route, pf_field *field, char **drawing);
void pf_drawing_free(const pf_level *level, char *drawing);

/* ---- Markers ---- */

typedef enum { PF_SPAWN, PF_EXIT, PF_KEY, PF_DOOR, PF_PORTAL, PF_MARKER_KINDS } pf_marker_kind;

/* Where an exit leads: to `entry` if that is set, else to `cell` or `pixel` if it has one. */
typedef struct {
    const char *level; /* NULL if the exit leads nowhere */
    const char *entry;
    bool has_cell;
    pf_cell cell; /* 0-based, as the editor shows it */
    /* A property that the exit's selector captures and the exit lacks, which breaks it; or NULL. */
    const char *missing;
    bool has_pixel; /* {px} and {py} gave `pixel`, in the other level, in place of a cell */
    pf_point pixel;
} pf_destination;

/* One object, or one tile. Exit tiles, and door tiles of one name, that touch side to side are
 * one marker. */
typedef struct {
    const char *name; /* a key's, door's or portal's, in lower case; else the object's, or "" */
    pf_cell cell;     /* its first in reading order; off the level if `cells` is empty */
    pf_cells cells;
    pf_destination destination;
    const struct pf_object *object; /* NULL for tiles */
    bool guessed;                   /* found by autodetection, not by the config */
} pf_marker;

typedef struct {
    const pf_marker *items;
    size_t count;
} pf_markers;

/* In reading order. They last until the level's next edit. */
pf_status pf_level_markers(pf_level *level, pf_marker_kind kind, pf_markers *markers);

/* ---- Agents ---- */

/* The grid of the level's default agent. Edit it only through the level, which owns it. */
pf_grid *pf_level_grid(pf_level *level);

/* The grid of the config's [agent.NAME], or of the default agent if `name` is NULL, changed by
 * `settings` (whose sections are ignored). It follows the level's edits. Asking again gives the
 * same grid and builds nothing. */
pf_status pf_level_agent(pf_level *level, const char *name, const pf_setting *settings,
                         size_t count, pf_grid **grid, pf_error *error);

/* Begins another use of an agent's grid, as asking for it again would. */
void pf_level_retain_agent(pf_level *level, pf_grid *grid);

/* Ends one use of an agent's grid. Of those not in use, the level keeps the config's own and the
 * last few with settings. */
void pf_level_release_agent(pf_level *level, pf_grid *grid);

#ifdef __cplusplus
}
#endif

#endif
