/* A scene as characters. */
#ifndef PF_CLI_PICTURE_TERMINAL_H
#define PF_CLI_PICTURE_TERMINAL_H

#include "cli/json.h"
#include "cli/picture/scene.h"
#include "cli/request.h"

/* With its coordinates along two sides, and a legend. */
void pf_print_scene(const pf_request *request, const pf_scene *scene);

/* Gives the object "rows", with one character for each cell, and their "legend". */
void pf_json_add_scene(json_t *object, const pf_scene *scene);

#endif
