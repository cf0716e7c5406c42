#include <string.h>

#include "base/text.h"
#include "helpers/test.h"
#include "pathfind_level.h"

typedef struct {
    const char *text, *message;
} mistake;

static void assert_bytes_refused(const char *text, size_t size, int line, const char *want) {
    pf_config *config = NULL;
    pf_error error;
    if (pf_config_parse(NULL, "config.ini", text, size, &config, &error) != PF_BAD_INPUT)
        fail_msg("accepted: %.200s", text);
    if (error.line != line || !strstr(error.cause, want))
        fail_msg("%.200s gave line %d: %s", text, error.line, error.cause);
    assert_string_equal(error.file, "config.ini");
    assert_null(config);
}

static void assert_each_refused(const char *heading, const mistake *mistakes, int line) {
    for (; mistakes->text; mistakes++) {
        pf_text text = {0};
        pf_text_format(&text, "%s\n%s\n", heading, mistakes->text);
        assert_bytes_refused(text.bytes, text.size, line, mistakes->message);
        pf_text_free(&text);
    }
}

static void bad_keys(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"walkabel = 0", "did you mean \"walkable\""},
        {"dor.red = R", "did you mean \"door.red\""},
        {"spawn.a = S", "did you mean \"spawn\""},
        {"moves = 8", "belongs in [movement]"},
        {"cost = 1", "write cost.N"},
        {"cost.0 = 1", "from 1 to 255"},
        {"cost.256 = 1", "from 1 to 255"},
        {"oneway = >", "oneway.east"},
        {"oneway.eats = >", "did you mean \"east\""},
        {"oneway.up = ^", "east, west, south or north"},
        {"key. = k", "a name must follow"},
        {"walkable 0", "expected \"key = value\""},
        {"  0, 1", "expected \"key = value\""},
        {0},
    };
    assert_each_refused("[tiles]", mistakes, 2);
}

static void bad_lists(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"solid = #", "as '#'"},
        {"solid = X, #, Y", "as '#'"},
        {"solid = X #", "as '#'"},
        {"solid = # X", "as '#'"},
        {"solid = X, ;", "as ';'"},
        {"solid = 'X", "never closed"},
        {"solid = grass", "\"grass\" is not an ID"},
        {"solid = 1;2", "is not an ID"},
        {"solid = 1.5", "is not an ID"},
        {"solid = ''", "is not an ID"},
        {"solid = 2 - 5", "without spaces"},
        {"solid = 5-2", "backwards"},
        {"solid = 4294967296", "32 bits"},
        {"solid = 99999999999999999999999", "32 bits"},
        {"solid = caf\xE9", "UTF-8"},
        {0},
    };
    assert_each_refused("[tiles]", mistakes, 2);
}

static void bad_selectors(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"solid = layr=Walls", "did you mean \"layer\""},
        {"solid = objet class=a", "did you mean \"object\""},
        {"solid = class=a object", "first in a selector"},
        {"solid = layer = Walls", "no spaces around"},
        {"solid = layer= Walls", "no spaces around"},
        {"solid = layer=Upper floor", "quote"},
        {"solid = layer=A, layer=B", "a line of its own"},
        {"solid = 4 layer=A", "a line of their own"},
        {"solid = \"layer=A id=1\"", "each term by itself"},
        {"solid = prop=1", "name the property"},
        {"solid = shape=box", "no value"},
        {"solid = id=wall", "is not an ID"},
        {"solid = name={name}", "no use for {name}"},
        {"exit = object prop.to={levle}", "did you mean \"{level}\""},
        {"exit = object !prop.to={level}", "cannot capture"},
        {"exit = object prop.a={level} prop.b={level}", "twice"},
        {"exit = object prop.a={level} prop.b={x}", "go together"},
        {"exit = object prop.a={entry}", "need a {level}"},
        {"door.red = object name={name}", "has a name already"},
        {0},
    };
    assert_each_refused("[tiles]", mistakes, 2);
}

static void bad_settings(void **state) {
    (void)state;
    static const mistake movement[] = {
        {"moves = 5", "4, 6 or 8"},   {"moves =", "one value"},
        {"moves = 4 8", "one value"}, {"corners = nevr", "did you mean \"never\""},
        {"stagger = odd", "odd-r"},   {"diagonal_cost = 1.4", "sqrt2 or 1"},
        {"size = 0", "from 1 to 64"}, {"size = 65", "from 1 to 64"},
        {"origin = 2", "0 or 1"},     {0},
    };
    static const mistake check[] = {
        {"no_exit = off", "did you mean \"no-exit\""},
        {"trap = warn", "did you mean \"warning\""},
        {"keys = red", "kept or spent"},
        {"agents = bat", "unknown agent \"bat\""},
        {"start = 12,30", "a level and a cell"},
        {"start = town 12", "a level and a cell"},
        {"start = town", "a level and a cell"},
        {0},
    };
    static const mistake cache[] = {
        {"memory = lots", "256M"},
        {"memory = -1", "256M"},
        {"memory = 99999999999G", "256M"},
        {0},
    };
    static const mistake conflicts[] = {
        {"moves = 8", "already set"}, {"size = 2", "hexagons"}, {0}};
    assert_each_refused("[movement]", movement, 2);
    assert_each_refused("[check]", check, 2);
    assert_each_refused("[cache]", cache, 2);
    assert_each_refused("[movement]\nmoves = 6", conflicts, 3);
}

static void bad_sections(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"[tile]\nwalkable = 0", "did you mean [tiles]"},
        {"[movment]\n\nmoves = 8", "did you mean [movement]"},
        {"[move]\nmoves = 8", "did you mean [movement]"},
        {"[agents.bat]\nmoves = 8", "did you mean [agent.NAME]"},
        {"[agent bat]\nmoves = 8", "did you mean [agent.NAME]"},
        {"[agent.]", "1 to 40 bytes"},
        {"[agent.a2345678901234567890123456789012345678901]", "1 to 40 bytes"},
        {"[tiles", "on a line of its own"},
        {"[tiles] walkable = 1", "on a line of its own"},
        {"walkable = 1", "needs a [tiles]"},
        {"moves = 8", "needs a [movement]"},
        {0},
    };
    assert_each_refused("; a comment", mistakes, 2);
    assert_bytes_refused("\xFF\xFE[\0t\0", 6, 1, "UTF-8");
}

static void assert_repeats_refused(const char *start, const char *pattern, int count, int line,
                                   const char *want) {
    pf_text text = {0};
    pf_text_add_string(&text, start);
    for (int i = 0; i < count; i++) pf_text_format(&text, pattern, i);
    assert_bytes_refused(text.bytes, text.size, line, want);
    pf_text_free(&text);
}

static void keys_of_the_other_view(void **state) {
    (void)state;
    static const mistake from_above[] = {
        {"jump = 3", "jump has no meaning from above; add view = side"},
        {"height = 2", "add view = side"},
        {0},
    };
    static const mistake from_the_side[] = {
        {"moves = 8", "moves = 8 has no meaning with view = side"},
        {"corners = both", "no diagonal steps"},
        {"stagger = odd-r", "cells are square"},
        {"wrap = xy", "below the bottom row is a pit"},
        {"jump = 31", "from 0 to 30"},
        {"leap = 2.5", "from 0 to 30"},
        {"height = 0", "from 1 to 64"},
        {"max_fall = -1", "from 0 to 32767"},
        {0},
    };
    assert_each_refused("[movement]", from_above, 2);
    assert_each_refused("[movement]\nview = side", from_the_side, 3);
    assert_each_refused("[movement]\nview = side\n[agent.bat]\nview = top", from_above, 5);
    assert_each_refused("[tiles]", (const mistake[]){{"ladder = H", "needs view = side"}, {0}}, 2);
}

static void limits(void **state) {
    (void)state;
    assert_repeats_refused("[tiles]", "\nkey.%d = k", 4097, 4098, "at most 4096 rules");
    assert_repeats_refused("", "[agent.%d]\n", 257, 257, "at most 256 agents");
    assert_repeats_refused("[tiles]\nsolid =", " prop.%d", 33, 2, "at most 32 terms");
    assert_repeats_refused("[tiles]\nsolid = name=", "%0256d", 1, 2, "at most 255 bytes");
    assert_repeats_refused(";", "%01024d", 16384, 0, "at most 16 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_keys),
        cmocka_unit_test(bad_lists),
        cmocka_unit_test(bad_selectors),
        cmocka_unit_test(bad_settings),
        cmocka_unit_test(bad_sections),
        cmocka_unit_test(limits),
        cmocka_unit_test(keys_of_the_other_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
