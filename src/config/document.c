#include "config/document.h"

#include <string.h>

#include "base/encoding.h"
#include "base/text.h"
#include "config/config.h"
#include "config/ini.h"

#define FOREIGN SIZE_MAX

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
        .section = FOREIGN,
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
    const pf_section_kind kind = pf_section_kind_of(name);
    document->entry = NULL;
    if (kind == PF_SECTION_AGENT)
        return enter_agent(document, name + strlen(PF_AGENT_PREFIX), place);
    document->section = kind == PF_SECTION_FOREIGN ? FOREIGN : (size_t)kind;
    return PF_OK;
}

static pf_status add_entry(pf_document *document, const char *key, pf_place place) {
    const pf_section_kind kind = (pf_section_kind)PF_MIN(document->section, PF_SECTION_AGENT);
    pf_entry *entry = pf_arena_allocate(&document->arena, 1, sizeof *entry);
    if (!entry) return PF_NO_MEMORY;
    PF_TRY(pf_key_kind_of(kind, key, place, &entry->kind, document->error));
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

static pf_status add_value(pf_document *document, const char *key, const char *text, size_t size,
                           pf_place place) {
    pf_value *value = pf_arena_allocate(&document->arena, 1, sizeof *value);
    if (!value) return PF_NO_MEMORY;
    *value =
        (pf_value){.place = place, .key = pf_arena_lower_case(&document->arena, key, strlen(key))};
    if (!value->key) return PF_NO_MEMORY;
    PF_TRY(enter_key(document, value->key, place));
    PF_TRY(pf_value_split(value, &document->arena, text, size, document->error));

    pf_entry *entry = document->entry;
    *(entry->value ? &entry->last_value->next : &entry->value) = value;
    entry->last_value = value;
    pf_text_format(&document->key, "=%zu %s\n", strlen(value->text), value->text);
    return document->key.status;
}

static pf_status pass_over(pf_document *document, const char *section, const char *key,
                           pf_place place) {
    if (!*section && (pf_same_word(key, "walkable") || pf_same_word(key, "solid")))
        return pf_fail(document->error, place, "\"%s\" needs a [tiles] line above it", key);
    if (!*section && pf_same_word(key, "moves"))
        return pf_fail(document->error, place, "\"%s\" needs a [movement] line above it", key);
    const char *meant = pf_section_meant(section, key);
    if (!meant) return PF_OK;
    return pf_fail(document->error, place, "unknown section [%s]; did you mean [%s]?", section,
                   meant);
}

typedef struct {
    pf_document *document;
    int heading_line;
} file_reader;

static pf_status read_line(void *context, const pf_ini_line *line) {
    file_reader *reader = context;
    pf_document *document = reader->document;
    const pf_place place = {.file = document->file, .line = line->number};
    if (line->kind == PF_INI_HEADING || line->kind == PF_INI_BAD_HEADING) {
        reader->heading_line = line->number;
        PF_TRY(enter_section(document, line->section, place));
        if (line->kind == PF_INI_HEADING || document->section == FOREIGN) return PF_OK;
        return pf_fail(document->error, place, "write [%s] on a line of its own", line->section);
    }
    if (document->section == FOREIGN) {
        const int blamed = reader->heading_line > 0 ? reader->heading_line : line->number;
        return pass_over(document, line->section, line->key, (pf_place){place.file, blamed, 0});
    }
    if (line->kind == PF_INI_PAIR)
        return add_value(document, line->key, line->value, line->value_size, place);
    if (line->kind == PF_INI_STRAY || !document->entry)
        return pf_fail(document->error, place, "expected \"key = value\" or \"[section]\"");
    return add_value(document, document->entry->value->key, line->value, line->value_size, place);
}

static pf_status require_utf8(const pf_document *document, const char *text, size_t size) {
    const size_t sound = pf_text_prefix(text, size);
    if (sound == size) return PF_OK;
    pf_place place = {.file = document->file, .line = 1};
    for (size_t i = 0; i < sound; i++) place.line += text[i] == '\n';
    return pf_fail_encoding(document->error, place);
}

pf_status pf_document_read(pf_document *document, const char *text, size_t size) {
    if (size == 0) return PF_OK;
    if (size > PF_MAX_CONFIG_BYTES)
        return pf_fail(document->error, (pf_place){.file = document->file},
                       "a config is at most %d MiB", PF_MAX_CONFIG_BYTES >> 20);
    PF_TRY(require_utf8(document, text, size));
    return pf_ini_read(text, size, read_line, &(file_reader){.document = document});
}

static pf_status add_setting(pf_document *document, pf_setting setting) {
    const size_t size = strlen(setting.value);
    if (pf_text_prefix(setting.value, size) < size)
        return pf_fail(document->error, (pf_place){0}, "%s holds text that is not UTF-8",
                       setting.key);
    return add_value(document, setting.key, setting.value, size, (pf_place){0});
}

pf_status pf_document_add(pf_document *document, const char *section, const pf_setting *settings,
                          size_t count) {
    const pf_place place = {0};
    if (section) PF_TRY(enter_section(document, section, place));
    for (size_t i = 0; i < count; i++) {
        const pf_setting line = settings[i];
        if (!section) PF_TRY(enter_section(document, line.section, place));
        if (document->section == FOREIGN)
            PF_TRY(pass_over(document, line.section, line.key, place));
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

static pf_status stop_at_ours(void *context, const pf_ini_line *line) {
    bool *ours = context;
    const bool lacks_heading = !*line->section && pf_same_word(line->key, "walkable");
    *ours = lacks_heading || pf_section_kind_of(line->section) != PF_SECTION_FOREIGN ||
            pf_section_meant(line->section, line->key);
    return *ours ? PF_NOT_FOUND : PF_OK;
}

bool pf_config_is_ours(const char *text, size_t size) {
    bool ours = false;
    pf_ini_read(text, size, stop_at_ours, &ours);
    return ours;
}
