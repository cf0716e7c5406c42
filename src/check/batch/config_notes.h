/* What a batch learns about each config from all of its levels together. */
#ifndef PF_CHECK_BATCH_CONFIG_NOTES_H
#define PF_CHECK_BATCH_CONFIG_NOTES_H

#include "check/world/site.h"

typedef struct {
    pf_config *config;
    bool saw_editor_file;
    bool *matched;          /* for each of its selectors */
    const pf_link **starts; /* for each of its starts, a link that works if any does; or NULL */
} pf_config_note;

/* Begin with `(pf_config_notes){.arena.allocator = ..., .names.allocator = ...}`. */
typedef struct {
    pf_arena arena;
    pf_index names;
    pf_config_note *notes;
} pf_config_notes;

pf_status pf_note_map(pf_config_notes *notes, pf_config *config, const pf_map *map);

/* The site must outlive the notes' reports being made. */
pf_status pf_note_site(pf_config_notes *notes, const pf_site *site);

/* Adds the maps that `other` has noted. */
pf_status pf_merge_notes(pf_config_notes *notes, const pf_config_notes *other);

/* Puts the notes in order of name. Nothing more can be noted afterwards. */
void pf_sort_notes(pf_config_notes *notes);

/* Its broken starts and unused selectors. There may be none. */
pf_status pf_report_config(const pf_allocator *allocator, const pf_config_note *note,
                           pf_report **report);

void pf_config_notes_free(pf_config_notes *notes);

#endif
