#include "cli/options.h"

const pf_command_facts pf_all_commands[PF_NO_COMMAND] = {
    [PF_CHECK] = {"check", "[PATH...]", "validate files and folders (default: levels/, else .)"},
    [PF_ROUTE] = {"route", "LEVEL [X,Y X,Y]", "draw a route (default: from a spawn to each exit)"},
    [PF_SHOW] = {"show", "LEVEL", "draw the level, with what is cut off shaded"},
    [PF_INFO] = {"info", "LEVEL", "list layers, tiles and objects, with their rules"},
};

const pf_option_facts pf_all_options[PF_OPTION_COUNT] = {
    [PF_OPTION_CONFIG] = {"config", "FILE", 'c', PF_NO_COMMAND,
                          "the config (default: the nearest config.ini)"},
    [PF_OPTION_AGENT] = {"agent", "NAME", 0, PF_NO_COMMAND, "move as the config's [agent.NAME]"},
    [PF_OPTION_LEVEL] = {"level", "NAME", 0, PF_NO_COMMAND, "one level of an LDtk project"},
    [PF_OPTION_AS] = {"as", "KIND", 0, PF_NO_COMMAND, "the kind of level file, if it is mistaken"},
    [PF_OPTION_FORMAT] = {"format", "FORMAT", 'f', PF_NO_COMMAND,
                          "text or json; for check, also github or junit"},
    [PF_OPTION_COLOR] = {"color", "WHEN", 0, PF_NO_COMMAND,
                         "auto, always or never (auto heeds NO_COLOR)"},
    [PF_OPTION_HELP] = {"help", NULL, 'h', PF_NO_COMMAND, "print this help"},
    [PF_OPTION_VERSION] = {"version", NULL, 0, PF_NO_COMMAND, "print the version"},
    [PF_OPTION_STRICT] = {"strict", NULL, 0, PF_CHECK, "fail on warnings too"},
    [PF_OPTION_BASELINE] = {"baseline", "FILE", 0, PF_CHECK,
                            "pass over the known findings that FILE lists"},
    [PF_OPTION_UPDATE_BASELINE] = {"update-baseline", NULL, 0, PF_CHECK,
                                   "write the present findings to the baseline"},
    [PF_OPTION_REPORT] = {"report", "FILE", 0, PF_CHECK, "also write an HTML page with pictures"},
    [PF_OPTION_WATCH] = {"watch", NULL, 0, PF_CHECK, "check again whenever a file is saved"},
    [PF_OPTION_JOBS] = {"jobs", "N", 'j', PF_CHECK, "threads to use (default: one for each core)"},
    [PF_OPTION_PNG] = {"png", "FILE", 0, PF_SHOW, "write the picture to a PNG file"},
};
