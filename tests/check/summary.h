/* Reports as short text, to compare whole. */
#ifndef TESTS_CHECK_SUMMARY_H
#define TESTS_CHECK_SUMMARY_H

#include "base/text.h"
#include "check/batch.h"

/* Adds each exit's cost, or "-" if it has none, and then each finding as "rule@x,y/agent". Cells
 * are counted from the level's origin, a fix follows in brackets, and then ">name" for each level
 * that it cuts off. */
void summarise(pf_text *text, const pf_report *report);

/* "name: summary" for each report, separated by "; ". */
void summarise_batch(pf_text *text, const pf_batch *batch);

/* A level of characters whose rows are separated by "/". */
pf_status level_of(const pf_allocator *allocator, const char *rows, const char *config,
                   pf_level **level);

/* The caller destroys the report. */
pf_report *report_of(const char *rows, const char *config);

#endif
