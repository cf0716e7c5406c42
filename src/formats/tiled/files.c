/* The tilesets and templates that a map refers to. */
#include "base/path.h"
#include "formats/common/json.h"
#include "formats/common/loader.h"
#include "formats/tiled/reader.h"
#include "formats/tiled/syntax.h"

pf_status pf_referred_path(const pf_node *node, const char *attribute, pf_text *path) {
    return pf_path_resolve(path, node->place.file, pf_node_string(node, attribute));
}

/* Either syntax may have any extension, as .json and .xml show. */
static bool is_json(const pf_source *source) {
    const pf_source text = pf_without_byte_order_mark(source);
    size_t at = 0;
    while (at < text.size && text.bytes[at] && strchr(" \t\r\n", text.bytes[at])) at++;
    return at < text.size && text.bytes[at] == '{';
}

static pf_status parse(const pf_source *source, pf_tree *tree) {
    if (!is_json(source)) return pf_tree_from_xml(tree, source->bytes, source->size);
    json_t *root;
    PF_TRY(pf_json_parse(source, &root, tree->error));
    const pf_status status = pf_tree_from_json(tree, root);
    json_decref(root);
    return status;
}

static pf_status create_tree(const pf_tiled_reader *reader, const char *path, pf_tree **tree) {
    pf_arena arena = {.allocator = reader->arena->allocator};
    const char *file = pf_arena_string(&arena, path, strlen(path));
    *tree = file ? pf_arena_allocate(&arena, 1, sizeof **tree) : NULL;
    if (!*tree) {
        pf_arena_free(&arena);
        return PF_NO_MEMORY;
    }
    **tree = (pf_tree){.arena = arena, .file = file, .error = reader->error};
    return PF_OK;
}

static pf_status read_file(const pf_tiled_reader *reader, const pf_node *referrer, const char *path,
                           const char *tag, pf_source *source) {
    pf_error why = {0};
    const pf_status status = pf_loader_read(reader->loader, path, source, &why);
    if (status == PF_OK || status == PF_NO_MEMORY) return status;
    return pf_fail(reader->error, referrer->place, "%s %s: %s", tag, path, why.cause);
}

pf_status pf_read_tree(const pf_tiled_reader *reader, const pf_node *referrer, const char *path,
                       const char *tag, pf_tree **tree) {
    *tree = NULL;
    pf_source source;
    PF_TRY(read_file(reader, referrer, path, tag, &source));
    pf_status status = create_tree(reader, path, tree);
    if (status == PF_OK) status = parse(&source, *tree);
    pf_free(pf_loader_allocator(reader->loader), source.bytes);
    if (status == PF_OK && !pf_node_is((*tree)->root, tag))
        status = pf_fail(reader->error, referrer->place, "%s is not a %s", path, tag);
    if (status == PF_OK) return PF_OK;
    pf_free_tree(*tree);
    *tree = NULL;
    return status;
}

void pf_free_tree(void *tree) {
    if (tree) pf_arena_free(&((pf_tree *)tree)->arena);
}
