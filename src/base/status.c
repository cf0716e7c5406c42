#include "pathfind_base.h"

const char *pf_status_name(pf_status status) {
    static const char *const names[] = {
        [PF_OK] = "ok",
        [PF_OUT_OF_BOUNDS] = "out_of_bounds",
        [PF_START_BLOCKED] = "start_blocked",
        [PF_GOAL_BLOCKED] = "goal_blocked",
        [PF_UNREACHABLE] = "unreachable",
        [PF_TOO_FAR] = "too_far",
        [PF_BAD_ARGUMENT] = "bad_argument",
        [PF_NOT_FOUND] = "not_found",
        [PF_BAD_INPUT] = "bad_input",
        [PF_NO_MEMORY] = "no_memory",
    };
    return status <= PF_NO_MEMORY ? names[status] : "unknown";
}
