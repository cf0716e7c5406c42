#include "config/document.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "config/check_rules.h"

enum { KEY_COUNT = PF_KEY_SEVERITY + PF_CHECK_RULE_COUNT, LONGEST_HEAD = 63, TYPO_DISTANCE = 2 };

enum {
    TILES = 1 << PF_SECTION_TILES,
    MOVEMENT = 1 << PF_SECTION_MOVEMENT,
    CHECK = 1 << PF_SECTION_CHECK,
    CACHE = 1 << PF_SECTION_CACHE,
    AGENT = 1 << PF_SECTION_AGENT,
};

static const char *const HEADINGS[] = {"tiles", "movement", "check", "cache", "agent.NAME"};

typedef struct {
    const char *name;
    int sections;
    bool dotted;
} key_facts;

static const key_facts KEYS[PF_KEY_SEVERITY] = {
    [PF_ROLE_SPAWN] = {"spawn", TILES | AGENT, false},
    [PF_ROLE_EXIT] = {"exit", TILES | AGENT, false},
    [PF_ROLE_KEY] = {"key", TILES | AGENT, true},
    [PF_ROLE_DOOR] = {"door", TILES | AGENT, true},
    [PF_ROLE_PORTAL] = {"portal", TILES | AGENT, true},
    [PF_ROLE_WALKABLE] = {"walkable", TILES | AGENT, false},
    [PF_ROLE_SOLID] = {"solid", TILES | AGENT, false},
    [PF_ROLE_COST] = {"cost", TILES | AGENT, true},
    [PF_ROLE_ONEWAY] = {"oneway", TILES | AGENT, true},
    [PF_ROLE_OPAQUE] = {"opaque", TILES | AGENT, false},
    [PF_ROLE_LAYERS] = {"layers", TILES | AGENT, false},
    [PF_KEY_IDS] = {"ids", TILES, false},
    [PF_KEY_MOVES] = {"moves", MOVEMENT | AGENT, false},
    [PF_KEY_CORNERS] = {"corners", MOVEMENT | AGENT, false},
    [PF_KEY_DIAGONAL_COST] = {"diagonal_cost", MOVEMENT | AGENT, false},
    [PF_KEY_STAGGER] = {"stagger", MOVEMENT | AGENT, false},
    [PF_KEY_SIZE] = {"size", MOVEMENT | AGENT, false},
    [PF_KEY_ORIGIN] = {"origin", MOVEMENT, false},
    [PF_KEY_KEYS] = {"keys", CHECK | AGENT, false},
    [PF_KEY_AGENTS] = {"agents", CHECK, false},
    [PF_KEY_START] = {"start", CHECK, false},
    [PF_KEY_WARPS] = {"warps", CHECK, false},
    [PF_KEY_MEMORY] = {"memory", CACHE, false},
};

static key_facts facts_of(int kind) {
    if (kind < PF_KEY_SEVERITY) return KEYS[kind];
    return (key_facts){pf_check_rule_name((pf_check_rule)(kind - PF_KEY_SEVERITY)), CHECK, false};
}

typedef struct {
    char text[LONGEST_HEAD + 1];
} head;

static head head_of(const char *name, const char *ends) {
    head first;
    snprintf(first.text, sizeof first.text, "%.*s", (int)PF_MIN(strcspn(name, ends), LONGEST_HEAD),
             name);
    return first;
}

/* -1 if those sections have no such key. */
static int find_key(int sections, const char *key) {
    for (int kind = 0; kind < KEY_COUNT; kind++) {
        const key_facts facts = facts_of(kind);
        if (!(facts.sections & sections) || !pf_starts_with_word(key, facts.name)) continue;
        const char after = key[strlen(facts.name)];
        if (after == '\0' || (after == '.' && facts.dotted)) return kind;
    }
    return -1;
}

static const char *nearest_key(int sections, const char *key) {
    const char *names[KEY_COUNT];
    size_t count = 0;
    for (int kind = 0; kind < KEY_COUNT; kind++)
        if (facts_of(kind).sections & sections) names[count++] = facts_of(kind).name;
    return pf_nearest_word(head_of(key, ".").text, names, count);
}

pf_section_kind pf_section_kind_of(const char *section) {
    if (pf_starts_with_word(section, PF_AGENT_PREFIX)) return PF_SECTION_AGENT;
    for (pf_section_kind kind = 0; kind < PF_SECTION_AGENT; kind++)
        if (pf_same_word(section, HEADINGS[kind])) return kind;
    return PF_SECTION_FOREIGN;
}

/* Misspelt, or cut short as in [move]. */
static bool resembles(const char *name, const char *heading) {
    return pf_word_distance(name, heading) <= TYPO_DISTANCE ||
           (strlen(name) > TYPO_DISTANCE && pf_starts_with_word(heading, name));
}

/* The name alone cannot tell: a game's [files] is one letter from our [tiles]. */
const char *pf_section_meant(const char *section, const char *key) {
    const head name = head_of(section, ". :_-");
    for (pf_section_kind kind = 0; kind < PF_SECTION_FOREIGN; kind++) {
        const head ours = head_of(HEADINGS[kind], ".");
        if (!resembles(name.text, ours.text)) continue;
        if (pf_word_distance(head_of(key, ".").text, nearest_key(1 << kind, key)) <= 1)
            return HEADINGS[kind];
    }
    return NULL;
}

pf_status pf_key_kind_of(pf_section_kind section, const char *key, pf_place place, int *kind,
                         pf_error *error) {
    *kind = find_key(1 << section, key);
    if (*kind >= 0) return PF_OK;
    for (pf_section_kind other = 0; other < PF_SECTION_FOREIGN; other++)
        if (find_key(1 << other, key) >= 0)
            return pf_fail(error, place, "\"%s\" belongs in [%s]", key, HEADINGS[other]);
    const char *nearest = nearest_key(1 << section, key);
    const bool dotted = facts_of(find_key(1 << section, nearest)).dotted;
    return pf_fail(error, place, "unknown key \"%s\"; did you mean \"%s%s\"?", key, nearest,
                   dotted ? key + strcspn(key, ".") : "");
}
