#include "cli/commands.h"
#include "cli/picture/drawing.h"
#include "cli/picture/terminal.h"
#include "cli/print.h"
#include "cli/report/report.h"
#include "cli/tour.h"

static pf_verdict show_level(const pf_stop *stop) {
    const pf_request *request = stop->run->request;
    if (request->png) {
        pf_text png = pf_draw_scene(stop->scene, true);
        if (!pf_save(request->png, &png)) return PF_TROUBLE;
    } else if (stop->json) {
        pf_json_add_scene(stop->json, stop->scene);
    } else {
        pf_print_scene(request, stop->scene);
    }
    if (!stop->json) pf_print_findings(stop->run, stop->report, false);
    return pf_run_verdict(stop->run, stop->index);
}

pf_verdict pf_command_show(const pf_request *request) {
    return pf_tour(request, request->png ? 1 : SIZE_MAX, show_level);
}
