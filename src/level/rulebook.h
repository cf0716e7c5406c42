/* One agent's rules, judged against one map: once for each stack and once for each object. No edit
 * changes a verdict, so a level and its clones share their rulebooks. */
#ifndef PF_LEVEL_RULEBOOK_H
#define PF_LEVEL_RULEBOOK_H

#include "level/level.h"
#include "level/matcher.h"
#include "level/palette.h"
#include "level/verdict.h"

/* How an agent was asked for. */
typedef struct {
    const pf_profile *profile;
    const pf_setting *settings;
    size_t setting_count;
} pf_agent_spec;

typedef struct {
    pf_verdict whole;
    pf_verdict piled; /* what carries over to the stacks on top of this one */
    bool has_tile;    /* other than decoration */
} pf_stack_verdict;

typedef struct {
    const pf_object *object;
    const pf_mark *marks;
    bool fences; /* it is a solid polyline */
} pf_object_verdict;

typedef struct {
    size_t references;
    pf_arena arena;
    pf_agent_spec spec;
    const pf_profile *profile; /* the spec's, changed by its settings */
    pf_matcher matcher;
    bool gives[PF_ROLE_COUNT]; /* whether some rule has this role */
    bool *watched_layers;      /* those whose every tile some rule judges */
    bool has_capturing_exit;
    bool found_solid; /* whether some tile or object is solid */

    pf_stack_verdict *stacks;
    uint32_t stack_count;
    pf_object_verdict *objects; /* those that are markers or fences */
    size_t object_count, marker_cell_count;
    pf_effect **object_rows; /* what objects do to each cell; NULL where they do nothing */

    /* These are learnt later, of the map as it is without edits. */
    bool *unmarked_rows; /* those known to hold no marker */
    struct pf_marker_set *markers;
} pf_rulebook;

/* Copies the spec. The palette's map and the spec's config must outlive the rulebook. */
pf_status pf_rulebook_create(const pf_palette *palette, pf_agent_spec spec, pf_rulebook **book,
                             pf_error *error);
void pf_rulebook_release(pf_rulebook *book);
size_t pf_rulebook_bytes(const pf_rulebook *book);

bool pf_rulebook_serves(const pf_rulebook *book, pf_agent_spec spec);

/* Judges the stacks that have joined the palette since the last call. */
pf_status pf_rulebook_catch_up(pf_rulebook *book, const pf_palette *palette);

/* The effect of a stack, with that of the objects on the cell. */
pf_effect pf_rulebook_effect(const pf_rulebook *book, uint32_t stack, pf_cell cell);

pf_terrain pf_rulebook_terrain(const pf_rulebook *book, pf_effect effect, pf_override override,
                               pf_doors doors);

#endif
