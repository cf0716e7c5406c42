#include "base/path.h"
#include "base/text.h"
#include "check/rules/judge.h"
#include "check/world/world.h"

typedef struct {
    pf_site *site;
    const char *file_name;
} lone_level;

/* Links to other levels are left unfollowed. */
static pf_status follow_if_own(void *context, pf_link *link) {
    const lone_level *lone = context;
    const char *name = link->landing.to.level;
    if (pf_same_word(name, lone->site->name) || pf_same_word(name, lone->file_name))
        link->target = lone->site;
    return PF_OK;
}

static pf_status judge_as_world(pf_level *level, pf_site *site, pf_report **report) {
    const pf_world world = {&site, 1};
    lone_level lone = {site, pf_path_name(pf_level_map(level)->file)};
    PF_TRY(pf_site_each_link(site, follow_if_own, &lone));
    PF_TRY(pf_world_join(world));
    do {
        PF_TRY(pf_site_chart(site, level));
    } while (pf_world_spread(world));
    return pf_judge(level, site, NULL, report);
}

pf_status pf_validate(pf_level *level, pf_report **report) {
    pf_site *site = NULL;
    pf_status status = pf_level_may_link(level) ? pf_site_create(level, NULL, &site, NULL) : PF_OK;
    if (status == PF_NO_MEMORY) return status;
    status = site ? judge_as_world(level, site, report) : pf_judge(level, NULL, NULL, report);
    pf_site_destroy(site);
    return status;
}
