#include "cli/picture/symbols.h"

const pf_look pf_looks[PF_SYMBOL_COUNT] = {
    [PF_SYMBOL_FLOOR] = {"floor", ".", "2", 0xF6F3EC},
    [PF_SYMBOL_COSTLY] = {"costly floor", ":", "2", 0xC9CDCF},
    [PF_SYMBOL_WALL] = {"wall", "#", "38;5;244;48;5;240", 0x434A57},
    [PF_SYMBOL_CUT_OFF] = {"cut off", "░", "38;5;214", 0xF8D489},
    [PF_SYMBOL_ROUTE] = {"route", "*", "1;38;5;32", 0x0072B2},
    [PF_SYMBOL_ONEWAY] = {"one-way", ">", "1", 0x1B1F27},
    [PF_SYMBOL_DOOR] = {"door", "D", "1;38;5;16;48;5;117", 0x56B4E9},
    [PF_SYMBOL_KEY] = {"key", "k", "1;38;5;74", 0x56B4E9},
    [PF_SYMBOL_PORTAL] = {"portal", "O", "1;38;5;175", 0xCC79A7},
    [PF_SYMBOL_REPAIR] = {"open this", "+", "1;38;5;16;48;5;227", 0xF0E442},
    [PF_SYMBOL_EXIT] = {"exit", "E", "1;38;5;231;48;5;25", 0x0072B2},
    [PF_SYMBOL_LOST_EXIT] = {"exit not reached", "X", "1;38;5;231;48;5;166", 0xD55E00},
    [PF_SYMBOL_SPAWN] = {"spawn", "S", "1;38;5;231;48;5;29", 0x009E73},
    [PF_SYMBOL_FINDING] = {"other finding", "!", "1;38;5;166", 0xD55E00},
};
