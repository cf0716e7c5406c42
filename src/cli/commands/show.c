#include "cli/commands/commands.h"
#include "cli/each_level.h"
#include "cli/picture/drawing.h"
#include "cli/picture/terminal.h"
#include "cli/print.h"
#include "cli/report/report.h"

static pf_verdict show_level(const pf_checked_level *level) {
    const pf_request *request = level->run->request;
    if (request->png) {
        pf_text png = pf_draw_scene(level->scene, true);
        if (!pf_save(request->png, &png)) return PF_TROUBLE;
    } else if (level->json) {
        pf_json_add_scene(level->json, level->scene);
    } else {
        pf_print_scene(request, level->scene);
    }
    if (!level->json) pf_print_findings(level->run, level->report, false);
    return pf_run_verdict(level->run, level->index);
}

pf_verdict pf_command_show(const pf_request *request) {
    return pf_each_level(request, request->png ? 1 : SIZE_MAX, show_level);
}
