/* What a flood found. A small flood keeps only the runs of cells that it reached, so that neither
 * its time nor its memory depends on the size of the board. */
#ifndef PF_CORE_SURVEY_H
#define PF_CORE_SURVEY_H

#include "core/flood.h"

/* Indices that follow each other, and so lie in one stored row. */
typedef struct {
    int32_t first, length;
    int32_t place; /* of its first cost in `run_costs` */
} pf_run;

/* Zeroed, it has reached nothing. */
typedef struct {
    bool is_whole;
    pf_distances whole;
    pf_run *runs; /* in order */
    size_t run_count;
    pf_cost *run_costs;
} pf_survey;

/* Floods, reusing the survey's memory. */
pf_status pf_survey_take(pf_survey *survey, const pf_flood *flood, pf_indices sources);

void pf_survey_free(const pf_board *board, pf_survey *survey);
size_t pf_survey_bytes(const pf_survey *survey);

pf_cost pf_survey_run_cost(const pf_survey *survey, int32_t index);

PF_INLINE pf_cost pf_survey_at(const pf_survey *survey, int32_t index) {
    return survey->is_whole ? pf_distance_at(&survey->whole, index)
                            : pf_survey_run_cost(survey, index);
}

/* Moves `index` on to the first that was reached, unless it was itself. Fails if there is none. */
bool pf_survey_seek(const pf_board *board, const pf_survey *survey, int32_t *index);

#endif
