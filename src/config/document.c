/* Grouping a config's lines by section and key, and checking those names. */
#include "config/document.h"

#include <stdio.h>

#include "base/os.h"
#include "config/check_rules.h"
#include "config/ini.h"

/* ---- The names of sections and keys ---- */

enum { KEY_COUNT = PF_KEY_SEVERITY + PF_CHECK_RULE_COUNT, MAX_PREFIX = 63, TYPO_DISTANCE = 2 };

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
    int sections; /* a bit for each that takes it */
    bool dotted;  /* as in cost.5 */
} key_spec;

static const key_spec KEYS[PF_KEY_SEVERITY] = {
    [PF_ROLE_SPAWN] = {"spawn", TILES | AGENT, false},
    [PF_ROLE_EXIT] = {"exit", TILES | AGENT, false},
    [PF_ROLE_KEY] = {"key", TILES | AGENT, true},
    [PF_ROLE_DOOR] = {"door", TILES | AGENT, true},
    [PF_ROLE_PORTAL] = {"portal", TILES | AGENT, true},
    [PF_ROLE_WALKABLE] = {"walkable", TILES | AGENT, false},
    [PF_ROLE_SOLID] = {"solid", TILES | AGENT, false},
    [PF_ROLE_OPENS] = {"opens", TILES | AGENT, false},
    [PF_ROLE_COST] = {"cost", TILES | AGENT, true},
    [PF_ROLE_ONEWAY] = {"oneway", TILES | AGENT, true},
    [PF_ROLE_OPAQUE] = {"opaque", TILES | AGENT, false},
    [PF_ROLE_FENCE] = {"fence", TILES | AGENT, true},
    [PF_ROLE_LADDER] = {"ladder", TILES | AGENT, false},
    [PF_ROLE_ROPE] = {"rope", TILES | AGENT, false},
    [PF_ROLE_PLATFORM] = {"platform", TILES | AGENT, false},
    [PF_ROLE_HAZARD] = {"hazard", TILES | AGENT, false},
    [PF_ROLE_LAYERS] = {"layers", TILES | AGENT, false},
    [PF_KEY_IDS] = {"ids", TILES, false},
    [PF_KEY_PROJECT] = {"project", TILES, false},
    [PF_KEY_WORLD] = {"world", TILES, false},
    [PF_KEY_MOVES] = {"moves", MOVEMENT | AGENT, false},
    [PF_KEY_CORNERS] = {"corners", MOVEMENT | AGENT, false},
    [PF_KEY_DIAGONAL_COST] = {"diagonal_cost", MOVEMENT | AGENT, false},
    [PF_KEY_STAGGER] = {"stagger", MOVEMENT | AGENT, false},
    [PF_KEY_WRAP] = {"wrap", MOVEMENT | AGENT, false},
    [PF_KEY_SIZE] = {"size", MOVEMENT | AGENT, false},
    [PF_KEY_VIEW] = {"view", MOVEMENT | AGENT, false},
    [PF_KEY_JUMP] = {"jump", MOVEMENT | AGENT, false},
    [PF_KEY_LEAP] = {"leap", MOVEMENT | AGENT, false},
    [PF_KEY_MAX_FALL] = {"max_fall", MOVEMENT | AGENT, false},
    [PF_KEY_HEIGHT] = {"height", MOVEMENT | AGENT, false},
    [PF_KEY_ORIGIN] = {"origin", MOVEMENT, false},
    [PF_KEY_KEYS] = {"keys", CHECK | AGENT, false},
    [PF_KEY_AGENTS] = {"agents", CHECK, false},
    [PF_KEY_START] = {"start", CHECK, false},
    [PF_KEY_WARPS] = {"warps", CHECK, false},
    [PF_KEY_IGNORE] = {"ignore", CHECK, false},
    [PF_KEY_MEMORY] = {"memory", CACHE, false},
};

const char *pf_role_key(pf_role role) {
    return KEYS[role].name;
}

static key_spec spec_of(int kind) {
    if (kind < PF_KEY_SEVERITY) return KEYS[kind];
    return (key_spec){pf_check_rule_name((pf_check_rule)(kind - PF_KEY_SEVERITY)), CHECK, false};
}

typedef struct {
    char text[MAX_PREFIX + 1];
} name_prefix;

static name_prefix prefix_before(const char *name, const char *delimiters) {
    name_prefix prefix;
    snprintf(prefix.text, sizeof prefix.text, "%.*s",
             (int)PF_MIN(strcspn(name, delimiters), MAX_PREFIX), name);
    return prefix;
}

/* -1 if those sections have no such key. */
static int find_key(int sections, const char *key) {
    for (int kind = 0; kind < KEY_COUNT; kind++) {
        const key_spec spec = spec_of(kind);
        if (!(spec.sections & sections) || !pf_starts_with_word(key, spec.name)) continue;
        const char after = key[strlen(spec.name)];
        if (after == '\0' || (after == '.' && spec.dotted)) return kind;
    }
    return -1;
}

static const char *nearest_key(int sections, const char *key) {
    const char *names[KEY_COUNT];
    size_t count = 0;
    for (int kind = 0; kind < KEY_COUNT; kind++)
        if (spec_of(kind).sections & sections) names[count++] = spec_of(kind).name;
    return pf_nearest_word(prefix_before(key, ".").text, names, count);
}

static pf_section_kind section_kind_of(const char *section) {
    if (pf_starts_with_word(section, PF_AGENT_PREFIX)) return PF_SECTION_AGENT;
    for (pf_section_kind kind = 0; kind < PF_SECTION_AGENT; kind++)
        if (pf_same_word(section, HEADINGS[kind])) return kind;
    return PF_SECTION_OTHER;
}

/* Misspelt, or cut short as in [move]. */
static bool resembles(const char *name, const char *heading) {
    return pf_word_distance(name, heading) <= TYPO_DISTANCE ||
           (strlen(name) > TYPO_DISTANCE && pf_starts_with_word(heading, name));
}

/* The heading of ours that an unknown section is a typo of, or NULL. It takes one of its keys to
 * tell, as a game's [files] is one letter from [tiles]. */
static const char *intended_heading(const char *section, const char *key) {
    const name_prefix name = prefix_before(section, ". :_-");
    for (pf_section_kind kind = 0; kind < PF_SECTION_OTHER; kind++) {
        const name_prefix ours = prefix_before(HEADINGS[kind], ".");
        if (!resembles(name.text, ours.text)) continue;
        if (pf_word_distance(prefix_before(key, ".").text, nearest_key(1 << kind, key)) <= 1)
            return HEADINGS[kind];
    }
    return NULL;
}

/* Sets `kind` to a pf_role or a pf_key_kind, by the part of the key before any dot. */
static pf_status key_kind_of(pf_section_kind section, const char *key, pf_place place, int *kind,
                             pf_error *error) {
    *kind = find_key(1 << section, key);
    if (*kind >= 0) return PF_OK;
    for (pf_section_kind other = 0; other < PF_SECTION_OTHER; other++)
        if (find_key(1 << other, key) >= 0)
            return pf_fail(error, place, "\"%s\" belongs in [%s]", key, HEADINGS[other]);
    const char *nearest = nearest_key(1 << section, key);
    const bool dotted = spec_of(find_key(1 << section, nearest)).dotted;
    return pf_fail(error, place, "unknown key \"%s\"; did you mean \"%s%s\"?", key, nearest,
                   dotted ? key + strcspn(key, ".") : "");
}

/* ---- Building a document ---- */

#define OTHER_SECTION SIZE_MAX

pf_status pf_document_init(pf_document *document, const pf_allocator *allocator, const char *file,
                           pf_error *error) {
    const pf_allocator memory = pf_allocator_copy(allocator);
    *document = (pf_document){
        .arena.allocator = memory,
        .file = file,
        .error = error,
        .sections = pf_allocate_zeroed(allocator, PF_SECTION_AGENT, sizeof(pf_section)),
        .section_count = PF_SECTION_AGENT,
        .key.allocator = memory,
        .entry_index.allocator = memory,
        .section = OTHER_SECTION,
    };
    return document->sections ? PF_OK : PF_NO_MEMORY;
}

void pf_document_free(pf_document *document) {
    pf_free(&document->arena.allocator, document->sections);
    pf_free(&document->arena.allocator, document->entries);
    pf_index_free(&document->entry_index);
    pf_text_free(&document->key);
    pf_arena_free(&document->arena);
}

static pf_status enter_agent(pf_document *document, const char *name, pf_place place) {
    name += strspn(name, " \t");
    if (!*name || strlen(name) > PF_MAX_AGENT_NAME)
        return pf_fail(document->error, place, "an agent's name must be 1 to %d bytes long",
                       PF_MAX_AGENT_NAME);
    size_t *section = &document->section;
    for (*section = PF_SECTION_AGENT; *section < document->section_count; ++*section)
        if (pf_same_word(name, document->sections[*section].name)) return PF_OK;
    if (*section == PF_SECTION_AGENT + PF_MAX_AGENTS)
        return pf_fail(document->error, place, "a config has at most %d agents", PF_MAX_AGENTS);

    PF_TRY(PF_RESERVE(&document->arena.allocator, document->sections, *section + 1));
    const pf_section agent = {.name = pf_arena_lower_case(&document->arena, name, strlen(name))};
    if (!agent.name) return PF_NO_MEMORY;
    document->sections[document->section_count++] = agent;
    pf_text_format(&document->key, "[%zu %s]", strlen(agent.name), agent.name);
    return document->key.status;
}

static pf_status enter_section(pf_document *document, const char *name, pf_place place) {
    const pf_section_kind kind = section_kind_of(name);
    document->entry = NULL;
    if (kind == PF_SECTION_AGENT)
        return enter_agent(document, name + strlen(PF_AGENT_PREFIX), place);
    document->section = kind == PF_SECTION_OTHER ? OTHER_SECTION : (size_t)kind;
    return PF_OK;
}

static pf_status add_entry(pf_document *document, const char *key, pf_place place) {
    const pf_section_kind kind = (pf_section_kind)PF_MIN(document->section, PF_SECTION_AGENT);
    pf_entry *entry = pf_arena_allocate(&document->arena, 1, sizeof *entry);
    if (!entry) return PF_NO_MEMORY;
    PF_TRY(key_kind_of(kind, key, place, &entry->kind, document->error));
    const char *dot = strchr(key, '.');
    entry->suffix = dot ? dot + 1 : NULL;

    pf_section *section = &document->sections[document->section];
    *(section->entries ? &section->last_entry->next : &section->entries) = entry;
    section->last_entry = entry;
    PF_TRY(PF_RESERVE(&document->arena.allocator, document->entries, document->entry_index.count));
    document->entries[document->entry_index.count - 1] = entry;
    return PF_OK;
}

/* Makes the entry of a lower-case key the current one, and adds it if it is new. */
static pf_status enter_key(pf_document *document, const char *key, pf_place place) {
    const size_t start = document->key.size;
    pf_text_format(&document->key, "%zu %zu %s", document->section, strlen(key), key);
    PF_TRY(document->key.status);
    const uint32_t known = document->entry_index.count;
    uint32_t number = 0;
    PF_TRY(pf_index_add(&document->entry_index, document->key.bytes + start,
                        document->key.size - start, &number));
    if (number == known) PF_TRY(add_entry(document, key, place));
    document->entry = document->entries[number];
    return PF_OK;
}

static pf_status add_value(pf_document *document, const char *key, const char *text,
                           pf_place place) {
    pf_value *value = pf_arena_allocate(&document->arena, 1, sizeof *value);
    if (!value) return PF_NO_MEMORY;
    *value =
        (pf_value){.place = place, .key = pf_arena_lower_case(&document->arena, key, strlen(key))};
    if (!value->key) return PF_NO_MEMORY;
    PF_TRY(enter_key(document, value->key, place));
    PF_TRY(pf_value_split(value, &document->arena, text, document->error));

    pf_entry *entry = document->entry;
    *(entry->value ? &entry->last_value->next : &entry->value) = value;
    entry->last_value = value;
    pf_text_format(&document->key, "=%zu %s\n", strlen(value->text), value->text);
    return document->key.status;
}

/* Ignores another program's key, unless it looks like one of ours in the wrong place. */
static pf_status skip_other_key(pf_document *document, const char *section, const char *key,
                                pf_place place) {
    if (!*section && (pf_same_word(key, "walkable") || pf_same_word(key, "solid")))
        return pf_fail(document->error, place, "\"%s\" needs a [tiles] line above it", key);
    if (!*section && pf_same_word(key, "moves"))
        return pf_fail(document->error, place, "\"%s\" needs a [movement] line above it", key);
    const char *intended = intended_heading(section, key);
    if (!intended) return PF_OK;
    return pf_fail(document->error, place, "unknown section [%s]; did you mean [%s]?", section,
                   intended);
}

typedef struct {
    pf_document *document;
    int heading_line;
} document_reader;

static pf_status read_line(void *context, const pf_ini_line *line) {
    document_reader *reader = context;
    pf_document *document = reader->document;
    const pf_place place = {.file = document->file, .line = line->number};
    if (line->kind == PF_INI_HEADING || line->kind == PF_INI_BAD_HEADING) {
        reader->heading_line = line->number;
        PF_TRY(enter_section(document, line->section, place));
        if (line->kind == PF_INI_HEADING || document->section == OTHER_SECTION) return PF_OK;
        return pf_fail(document->error, place, "write [%s] on a line of its own", line->section);
    }
    if (document->section == OTHER_SECTION) {
        const int error_line = reader->heading_line > 0 ? reader->heading_line : line->number;
        return skip_other_key(document, line->section, line->key,
                              (pf_place){place.file, error_line, 0});
    }
    if (line->kind == PF_INI_PAIR) return add_value(document, line->key, line->value, place);
    if (line->kind == PF_INI_INVALID || !document->entry)
        return pf_fail(document->error, place, "expected \"key = value\" or \"[section]\"");
    return add_value(document, document->entry->value->key, line->value, place);
}

static pf_status require_utf8(const pf_document *document, const char *text, size_t size) {
    const size_t valid = pf_text_prefix(text, size);
    if (valid == size) return PF_OK;
    pf_place place = {.file = document->file, .line = 1};
    for (size_t i = 0; i < valid; i++) place.line += text[i] == '\n';
    return pf_fail_encoding(document->error, place);
}

pf_status pf_document_read(pf_document *document, const char *text, size_t size) {
    if (size == 0) return PF_OK;
    if (size > PF_MAX_CONFIG_BYTES)
        return pf_fail(document->error, (pf_place){.file = document->file},
                       "a config is at most %d MiB", PF_MAX_CONFIG_BYTES >> 20);
    PF_TRY(require_utf8(document, text, size));
    return pf_ini_read(&document->arena.allocator, text, size, read_line,
                       &(document_reader){.document = document});
}

static pf_status add_setting(pf_document *document, pf_setting setting) {
    const size_t size = strlen(setting.value);
    if (pf_text_prefix(setting.value, size) < size)
        return pf_fail(document->error, (pf_place){0}, "%s holds text that is not UTF-8",
                       setting.key);
    return add_value(document, setting.key, setting.value, (pf_place){0});
}

pf_status pf_document_add(pf_document *document, const char *section, const pf_setting *settings,
                          size_t count) {
    const pf_place place = {0};
    if (section) PF_TRY(enter_section(document, section, place));
    for (size_t i = 0; i < count; i++) {
        const pf_setting line = settings[i];
        if (!section) PF_TRY(enter_section(document, line.section, place));
        if (document->section == OTHER_SECTION)
            PF_TRY(skip_other_key(document, line.section, line.key, place));
        else
            PF_TRY(add_setting(document, line));
    }
    return PF_OK;
}

const pf_value *pf_section_value(const pf_section *section, pf_key_kind key) {
    for (const pf_entry *entry = section->entries; entry; entry = entry->next)
        if (entry->kind == (int)key) return entry->value;
    return NULL;
}

/* Fails, to stop the reading, at the first line that is meant for us. */
static pf_status stop_at_ours(void *context, const pf_ini_line *line) {
    bool *ours = context;
    const bool lacks_heading = !*line->section && pf_same_word(line->key, "walkable");
    *ours = lacks_heading || section_kind_of(line->section) != PF_SECTION_OTHER ||
            intended_heading(line->section, line->key);
    return *ours ? PF_NOT_FOUND : PF_OK;
}

pf_status pf_document_is_ours(const pf_allocator *allocator, const char *text, size_t size,
                              bool *ours) {
    *ours = false;
    const pf_status status = pf_ini_read(allocator, text, size, stop_at_ours, ours);
    return *ours ? PF_OK : status;
}
