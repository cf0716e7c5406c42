/* A level's drawing, packed for the report's page. page/drawing.js unpacks it. */
#ifndef PF_CLI_PAGE_DRAWING_H
#define PF_CLI_PAGE_DRAWING_H

#include "cli/json.h"
#include "level/draw.h"

/* Values that are listed once each, and that the drawings refer to by number. */
typedef struct {
    pf_index keys;
    json_t *items;
} pf_page_table;

typedef struct {
    pf_page_table icons, rules, rule_lists, cell_kinds;
} pf_page_tables;

/* The tables become members of `page`, and fill as levels are packed. */
pf_page_tables pf_page_tables_create(json_t *page);
void pf_page_tables_free(pf_page_tables *tables);

json_t *pf_json_of_drawing(pf_page_tables *tables, const pf_scene *scene);

/* A string, with the escapes that the terminal would show. */
json_t *pf_json_of_shown_text(const char *text);

#endif
