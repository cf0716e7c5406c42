/* The input is a config, which is applied to a text level and to a Tiled one. */
#include <string.h>

#include "fuzz/fuzz.h"

static const char *const LEVELS[] = {
    "S.r#T~E\n.>.R12.\n0b<B_·T\n",
    "<map orientation='orthogonal' width='3' height='2' tilewidth='8' tileheight='8'>"
    "<tileset firstgid='1' name='cave'><tile id='1' type='Mud'><properties>"
    "<property name='solid' value='true'/></properties></tile></tileset>"
    "<layer name='Walls' width='3' height='2'><data encoding='csv'>0,1,0,0,2,3</data></layer>"
    "<objectgroup name='Things'><object id='1' name='start' x='1' y='1'/>"
    "<object id='2' type='Door' x='16' y='0' width='8' height='16'><properties>"
    "<property name='to' value='cave 1 0'/><property name='pair' value='1'/></properties></object>"
    "</objectgroup></map>",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < PF_COUNT(LEVELS); i++)
        exercise((fuzz_case){.level = {"cave", LEVELS[i], strlen(LEVELS[i])},
                             .config = {"config.ini", (const char *)data, size}});
    return 0;
}
