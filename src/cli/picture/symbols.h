/* What a picture can show, and how each thing looks. No two differ by colour alone, and the colours
 * are Okabe and Ito's set for colour blindness, or greys and tints. */
#ifndef PF_CLI_PICTURE_SYMBOLS_H
#define PF_CLI_PICTURE_SYMBOLS_H

#include <stdint.h>

/* In the order of a legend. */
typedef enum {
    PF_SYMBOL_FLOOR,
    PF_SYMBOL_COSTLY,
    PF_SYMBOL_WALL,
    PF_SYMBOL_CUT_OFF,
    PF_SYMBOL_ROUTE,
    PF_SYMBOL_ONEWAY,
    PF_SYMBOL_DOOR,
    PF_SYMBOL_KEY,
    PF_SYMBOL_PORTAL,
    PF_SYMBOL_REPAIR,
    PF_SYMBOL_EXIT,
    PF_SYMBOL_LOST_EXIT,
    PF_SYMBOL_SPAWN,
    PF_SYMBOL_FINDING,
    PF_SYMBOL_COUNT,
} pf_symbol;

typedef uint32_t pf_rgb; /* 0xRRGGBB */

typedef struct {
    const char *meaning;
    const char *character, *style; /* on a terminal */
    pf_rgb colour;
} pf_look;

extern const pf_look pf_looks[PF_SYMBOL_COUNT];

#endif
