/* From the bytes of a model to its graphs. */
#include <string.h>

#include "base/limits.h"
#include "onnx/fields.h"
#include "onnx/format.h"

enum { BYTES_BETWEEN_RELEASES = 8 << 20 };

typedef struct {
  es_onnx *model;
  const es_wire_file *file;
  es_arena *keep;
  const unsigned char *released; /* The pages before this have been given back. */
  int depth;
  size_t nodes, parts;
} reader;

/* These count what is about to be read. They are false, and a failure, past the limit. */
static bool count_up_to(reader *r, size_t *count, size_t more, int limit, const char *what) {
  *count += more;
  if (*count > (size_t)limit)
    es_fail(r->file->cx, ES_TOO_LARGE, "%s has more than %d %s", r->file->name, limit, what);
  return !es_failed(r->file->cx);
}

static bool count_nodes(reader *r, size_t more) {
  return count_up_to(r, &r->nodes, more, ES_MAX_MODEL_NODES, "nodes");
}

static bool count_parts(reader *r, size_t more) {
  return count_up_to(r, &r->parts, more, ES_MAX_MODEL_PARTS,
                     "tensors, operands, attributes and dimensions");
}

static es_bytes message_of(reader *r, const es_field *f) {
  return es_expect_wire_type(r->file, f, ES_DELIMITED) ? f->payload : (es_bytes){0};
}

static const char *text_of(reader *r, const es_field *f) {
  es_bytes bytes = message_of(r, f);
  return bytes.start ? es_copy_text(r->keep, (const char *)bytes.start, es_size_of(bytes)) : "";
}

static const char *domain_of(reader *r, const es_field *f) {
  const char *domain = text_of(r, f);
  return strcmp(domain, "ai.onnx") == 0 ? "" : domain;
}

static int64_t integer_of(reader *r, const es_field *f) {
  return es_expect_wire_type(r->file, f, ES_VARINT) ? (int64_t)f->integer : 0;
}

static void add_integers(reader *r, es_field *f, es_int64s *list) {
  for (uint64_t bits = 0; es_next_number(r->file, f, ES_VARINT, &bits);)
    ES_PUSH(r->keep, *list, (int64_t)bits);
}

static void release_behind(reader *r, const unsigned char **released, const es_field *f) {
  if (f->whole.end - *released <= BYTES_BETWEEN_RELEASES) return;
  es_release_pages(r->file, (es_bytes){*released, f->whole.end});
  *released = f->whole.end;
}

#define FOR_EACH_FIELD(f, r, outer)     \
  es_bytes rest = message_of(r, outer); \
  for (es_field f; es_next_field((r)->file, &rest, &(f));)

/* The counts of the fields with the lowest numbers, so that lists are made at their full size. */
typedef struct {
  size_t of[NODE_ATTRIBUTE + 1];
} field_counts;

static field_counts count_fields(reader *r, const es_field *outer) {
  field_counts counts = {0};
  const unsigned char *released = outer->whole.start;
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number < ES_COUNT(counts.of)) counts.of[f.number]++;
    release_behind(r, &released, &f);
  }
  return counts;
}

#define RESERVE(r, vector, room)                                                           \
  do {                                                                                     \
    if ((vector).at || !(room) || es_failed((r)->file->cx)) break;                         \
    (vector).at = (__typeof__((vector).at))es_alloc((r)->keep, room, sizeof *(vector).at); \
    (vector).capacity = (vector).at ? (room) : 0;                                          \
  } while (0)

static es_onnx_tensor read_tensor(reader *r, const es_field *outer) {
  es_onnx_tensor tensor = {"", .message = outer->payload};
  count_parts(r, 1);
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == TENSOR_DIMS) add_integers(r, &f, &tensor.dims);
    if (f.number == TENSOR_TYPE) tensor.type = integer_of(r, &f);
    if (f.number == TENSOR_NAME) tensor.name = text_of(r, &f);
    if (f.number == TENSOR_LOCATION) tensor.is_external = integer_of(r, &f) != 0;
  }
  for (size_t i = 0; i < tensor.dims.count; i++)
    if (tensor.dims.at[i] < 0)
      es_wire_fail(r->file, outer->whole.start, "a tensor has a negative size");
  r->model->has_external_data |= tensor.is_external;
  release_behind(r, &r->released, outer);
  return tensor;
}

static es_onnx_tensor read_sparse_tensor(reader *r, const es_field *outer) {
  es_onnx_tensor values = {""};
  es_int64s dims = {0};
  count_parts(r, 1);
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == SPARSE_VALUES) values = read_tensor(r, &f);
    if (f.number == SPARSE_DIMS) add_integers(r, &f, &dims);
  }
  return (es_onnx_tensor){values.name, values.type, dims};
}

static es_onnx_dim read_dim(reader *r, const es_field *outer) {
  es_onnx_dim dim = {-1};
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == DIM_VALUE) dim = (es_onnx_dim){integer_of(r, &f)};
    if (f.number == DIM_NAME) dim = (es_onnx_dim){-1, text_of(r, &f)};
  }
  return dim;
}

static void read_shape(reader *r, const es_field *outer, es_onnx_info *info) {
  info->has_shape = true;
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == SHAPE_DIM && count_parts(r, 1)) ES_PUSH(r->keep, info->dims, read_dim(r, &f));
  }
}

static void read_type(reader *r, const es_field *outer, es_onnx_info *info);

static void read_type_of_kind(reader *r, const es_field *outer, es_onnx_info *info) {
  FOR_EACH_FIELD(f, r, outer) {
    if (outer->number != TYPE_TENSOR && f.number == TYPE_ELEMENT)
      read_type(r, &f, info);
    else if (f.number == TYPE_ELEMENT)
      info->type = integer_of(r, &f);
    else if (f.number == TYPE_SHAPE)
      read_shape(r, &f, info);
  }
}

/* Of nested types it reads only an optional sequence of tensors. */
static void read_type(reader *r, const es_field *outer, es_onnx_info *info) {
  FOR_EACH_FIELD(f, r, outer) {
    bool is_sequence = f.number == TYPE_SEQUENCE && !info->is_sequence;
    bool is_optional = f.number == TYPE_OPTIONAL && !info->is_sequence && !info->is_optional;
    info->is_sequence |= is_sequence;
    info->is_optional |= is_optional;
    if (f.number == TYPE_TENSOR || is_sequence || is_optional) read_type_of_kind(r, &f, info);
  }
}

static es_onnx_info read_info(reader *r, const es_field *outer) {
  es_onnx_info info = {""};
  count_parts(r, 1);
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == INFO_NAME) info.name = text_of(r, &f);
    if (f.number == INFO_TYPE) read_type(r, &f, &info);
  }
  return info;
}

static void read_graph(reader *r, const es_field *outer, es_onnx_graph *graph);

static es_onnx_attribute read_attribute(reader *r, const es_field *outer) {
  es_onnx_attribute a = {"", ""};
  FOR_EACH_FIELD(f, r, outer) {
    switch (f.number) {
    case ATTRIBUTE_NAME: a.name = text_of(r, &f); break;
    case ATTRIBUTE_FLOAT: a.real = es_onnx_real_of(ES_ONNX_FLOAT, f.integer); break;
    case ATTRIBUTE_INT: a.integer = integer_of(r, &f); break;
    case ATTRIBUTE_STRING: a.text = text_of(r, &f); break;
    case ATTRIBUTE_STRINGS: a.text_count++; break;
    case ATTRIBUTE_REFERENCE: a.reference = text_of(r, &f); break;
    case ATTRIBUTE_INTS: add_integers(r, &f, &a.integers); break;
    case ATTRIBUTE_FLOATS:
      for (uint64_t bits = 0; es_next_number(r->file, &f, ES_FIXED32, &bits);)
        ES_PUSH(r->keep, a.reals, es_onnx_real_of(ES_ONNX_FLOAT, bits));
      break;
    case ATTRIBUTE_TENSOR:
    case ATTRIBUTE_SPARSE_TENSOR:
      a.tensor = ES_NEW(r->keep, es_onnx_tensor, 1);
      if (a.tensor)
        *a.tensor = (f.number == ATTRIBUTE_TENSOR ? read_tensor : read_sparse_tensor)(r, &f);
      break;
    case ATTRIBUTE_GRAPH:
      a.graph = ES_NEW(r->keep, es_onnx_graph, 1);
      if (a.graph) read_graph(r, &f, a.graph);
      break;
    case ATTRIBUTE_TYPE_PROTO:
      a.info = ES_NEW(r->keep, es_onnx_info, 1);
      if (a.info) read_type(r, &f, a.info);
      break;
    default: break;
    }
  }
  return a;
}

static es_onnx_node read_node(reader *r, const es_field *outer) {
  es_onnx_node node = {"", "", "", ""};
  field_counts counts = count_fields(r, outer);
  count_parts(r, counts.of[NODE_INPUT] + counts.of[NODE_OUTPUT] + counts.of[NODE_ATTRIBUTE]);
  RESERVE(r, node.inputs, counts.of[NODE_INPUT]);
  RESERVE(r, node.outputs, counts.of[NODE_OUTPUT]);
  RESERVE(r, node.attributes, counts.of[NODE_ATTRIBUTE]);
  FOR_EACH_FIELD(f, r, outer) {
    switch (f.number) {
    case NODE_INPUT: ES_PUSH(r->keep, node.inputs, text_of(r, &f)); break;
    case NODE_OUTPUT: ES_PUSH(r->keep, node.outputs, text_of(r, &f)); break;
    case NODE_NAME: node.name = text_of(r, &f); break;
    case NODE_OPERATOR: node.op = text_of(r, &f); break;
    case NODE_ATTRIBUTE: ES_PUSH(r->keep, node.attributes, read_attribute(r, &f)); break;
    case NODE_DOMAIN: node.domain = domain_of(r, &f); break;
    case NODE_OVERLOAD: node.overload = text_of(r, &f); break;
    default: break;
    }
  }
  if (!*node.op) es_wire_fail(r->file, outer->whole.start, "a node has no operator");
  for (size_t i = 0; !*node.name && i < node.outputs.count; i++) node.name = node.outputs.at[i];
  return node;
}

static void read_graph(reader *r, const es_field *outer, es_onnx_graph *graph) {
  if (++r->depth > ES_MAX_GRAPH_NESTING)
    es_fail(r->file->cx, ES_TOO_LARGE, "%s nests graphs more than %d deep", r->file->name,
            ES_MAX_GRAPH_NESTING);
  field_counts counts = count_fields(r, outer);
  count_nodes(r, counts.of[GRAPH_NODE]);
  RESERVE(r, graph->nodes, counts.of[GRAPH_NODE]);
  FOR_EACH_FIELD(f, r, outer) {
    switch (f.number) {
    case GRAPH_NODE: ES_PUSH(r->keep, graph->nodes, read_node(r, &f)); break;
    case GRAPH_INITIALIZER: ES_PUSH(r->keep, graph->initializers, read_tensor(r, &f)); break;
    case GRAPH_SPARSE_INITIALIZER:
      ES_PUSH(r->keep, graph->initializers, read_sparse_tensor(r, &f));
      break;
    case GRAPH_INPUT: ES_PUSH(r->keep, graph->inputs, read_info(r, &f)); break;
    case GRAPH_OUTPUT: ES_PUSH(r->keep, graph->outputs, read_info(r, &f)); break;
    default: break;
    }
  }
  r->depth--;
}

/* Sets `*version` if the import is of the default domain. */
static void read_opset(reader *r, const es_field *outer, int64_t *version) {
  const char *domain = "";
  int64_t own = 0;
  FOR_EACH_FIELD(f, r, outer) {
    if (f.number == OPSET_DOMAIN) domain = domain_of(r, &f);
    if (f.number == OPSET_VERSION) own = integer_of(r, &f);
  }
  if (!*domain) *version = own;
}

static es_text function_key(es_arena *arena, const es_onnx_node *call) {
  es_text key = {.arena = arena};
  es_text_printf(&key, "%s\n%s\n%s", call->domain, call->op, call->overload);
  return key;
}

static void read_function(reader *r, const es_field *outer) {
  es_onnx_function *function = ES_NEW(r->keep, es_onnx_function, 1);
  es_onnx_node call = {"", "", "", ""};
  if (!function) return;
  es_onnx_graph *body = &function->body;
  count_parts(r, 1);
  FOR_EACH_FIELD(f, r, outer) {
    (f.number == FUNCTION_NODE ? count_nodes : count_parts)(r, 1);
    switch (f.number) {
    case FUNCTION_NAME: call.op = text_of(r, &f); break;
    case FUNCTION_DOMAIN: call.domain = domain_of(r, &f); break;
    case FUNCTION_OVERLOAD: call.overload = text_of(r, &f); break;
    case FUNCTION_INPUT: ES_PUSH(r->keep, body->inputs, (es_onnx_info){text_of(r, &f)}); break;
    case FUNCTION_OUTPUT: ES_PUSH(r->keep, body->outputs, (es_onnx_info){text_of(r, &f)}); break;
    case FUNCTION_NODE: ES_PUSH(r->keep, body->nodes, read_node(r, &f)); break;
    case FUNCTION_OPSET: read_opset(r, &f, &function->opset); break;
    case FUNCTION_DEFAULT: ES_PUSH(r->keep, function->defaults, read_attribute(r, &f)); break;
    default: break;
    }
  }
  es_text key = function_key(r->keep, &call);
  es_names_put(&r->model->functions, es_text_string(&key), (es_word){.constant = function});
}

const es_onnx_function *es_onnx_function_of(const es_onnx *model, const es_onnx_node *node) {
  if (!model->functions.map.count) return NULL;
  es_arena *scratch = &model->file.cx->scratch;
  es_arena_mark mark = es_arena_save(scratch);
  es_text key = function_key(scratch, node);
  const es_word *found = es_names_find(&model->functions, es_text_string(&key), key.length);
  es_arena_restore(scratch, mark);
  return found ? found->constant : NULL;
}

static es_onnx *read_model(es_wire_file file) {
  static const char pointer[] = "version https://git-lfs";
  es_ctx *cx = file.cx;
  es_onnx *model = ES_NEW(&cx->keep, es_onnx, 1);
  if (!model) return NULL;
  *model = (es_onnx){file, .functions.map.arena = &cx->keep};
  reader r = {model, &model->file, &cx->keep, file.bytes.start};
  if (es_size_of(file.bytes) >= sizeof pointer &&
      !memcmp(file.bytes.start, pointer, sizeof pointer - 1))
    es_wire_fail(r.file, file.bytes.start, "it is a Git LFS pointer; run `git lfs pull`");
  es_expect_model_size(cx, file.name, es_size_of(file.bytes));
  bool has_graph = false, has_opsets = false;
  for (es_field f; es_next_field(r.file, &file.bytes, &f);) {
    has_graph |= f.number == MODEL_GRAPH;
    has_opsets |= f.number == MODEL_OPSET;
    if (f.number == MODEL_GRAPH) read_graph(&r, &f, &model->graph);
    if (f.number == MODEL_OPSET) read_opset(&r, &f, &model->opset);
    if (f.number == MODEL_FUNCTION) read_function(&r, &f);
  }
  if (!has_graph || !has_opsets)
    es_wire_fail(r.file, file.bytes.end,
                 has_graph ? "it ends with no opset" : "it ends with no graph");
  return es_failed(cx) ? NULL : model;
}

es_onnx *es_onnx_from_file(es_ctx *cx, const char *path) {
  es_wire_file file;
  return !es_failed(cx) && es_wire_open(cx, path, &file) ? read_model(file) : NULL;
}

es_onnx *es_onnx_from_bytes(es_ctx *cx, const char *name, const void *bytes, size_t size) {
  const unsigned char *start = size ? bytes : "";
  return read_model((es_wire_file){cx, es_format(cx, "%s", name), {start, start + size}});
}

bool es_onnx_has_external_data(const es_onnx *model) { return model && model->has_external_data; }
