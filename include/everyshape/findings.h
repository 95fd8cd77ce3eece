/* What a check finds, as data, and its rendering. */
#ifndef EVERYSHAPE_FINDINGS_H
#define EVERYSHAPE_FINDINGS_H

#include "everyshape/context.h"

ES_BEGIN_API

/* What a finding is about. docs/guarantees.md defines the faults, and docs/onnx.md the warnings. */
typedef enum {
  ES_KIND_OUT_OF_BOUNDS,
  ES_KIND_DIV_BY_ZERO,
  ES_KIND_ASSERT,
  ES_KIND_RACE,
  ES_KIND_UNINIT,
  ES_KIND_UNWRITTEN,
  ES_KIND_OVERFLOW,
  ES_KIND_MALFORMED,
  ES_KIND_SHAPE,
  /* Warnings about models */
  ES_KIND_SIGNATURE,
  ES_KIND_BROADCAST,
  ES_KIND_RELEASE,
  ES_KIND_FIXED_AXIS,
  ES_KIND_COUNT
} es_kind;

/* A set of kinds. */
typedef uint32_t es_kinds;
#define ES_KIND_BIT(kind) ((es_kinds)1 << (kind))
#define ES_ALL_KINDS (ES_KIND_BIT(ES_KIND_COUNT) - 1)

/* The static name that --checks and JSON use, such as "out-of-bounds"; "" outside the enum. */
const char *es_kind_name(es_kind kind);

/* An integer with a name. The value is in decimal, as it may not fit any C type. */
typedef struct {
  const char *name, *value;
} es_named_value;

/* A list of those. */
typedef struct {
  const es_named_value *at;
  size_t count;
} es_named_values;

/* What helps to mend an error. Each part is left zeroed where it was not found and proved. */
typedef struct {
  /* A formula in the parameters. Of the sizes that the contract admits, only those that satisfy it
   * have this fault. */
  const char *condition;
  bool is_exact;   /* All of those have it, unless the run has faulted or overflowed before. */
  bool needs_data; /* That is so for some contents of the buffers, not for all. */
  const struct es_finding *nonzero; /* The same fault with no size at 0, if the witness has one. */
  const char *const *negative;      /* Parameters in no extent whose being negative is to blame. */
  size_t negative_count;
  const char *diagram; /* Lines that show the buffer and the access. */
} es_advice;

/* An input of a model's node. Each text but the name is a list like "[batch, 3]". */
typedef struct {
  const char *name, *shape, *shape_at_witness;
  const char *elements; /* Of a few integers; else NULL. */
} es_node_operand;

/* The place of a finding in a model. Any text but the name may be NULL. */
typedef struct {
  const char *name; /* NULL outside models, and "" for a model as a whole. */
  const char *op;
  const char *needs;  /* The formula that this node adds to the rule of those before it. */
  const char *when;   /* Of a warning: a formula for the sizes that it is about. */
  const char *origin; /* Where a constant of the formula is stored, in words. */
  const es_node_operand *operands;
  size_t operand_count;
} es_node_evidence;

/* A fault, or a warning, with the values that show it. */
typedef struct es_finding {
  es_kind kind;
  bool is_warning;
  es_span span;
  const char *message;
  const char *detail; /* A few words on the values at the fault, or NULL. */

  bool has_witness;         /* False only for a fault that no size is needed to show. */
  es_named_values witness;  /* Every integer parameter. */
  es_named_values counters; /* The loop counters at the fault. */
  es_named_values data;     /* The elements of buffers that the fault depends on. */
  const char *fill;         /* What all other data holds, in words; NULL for zeros. */
  bool smallest;            /* It is proved that no witness has a smaller sum of absolute values. */
  bool replayed; /* The fault was seen in a run; else its exact condition was evaluated. */

  es_advice advice;
  const char *excuse; /* Of a silenced finding: the reason in its comment, which may be "". */
  es_node_evidence node;
} es_finding;

/* Something that could be neither proved nor shown to fail. */
typedef struct {
  es_span span;
  const char *reason;
  const char *node; /* As the name of es_node_evidence. */
} es_doubt;

/* docs/guarantees.md says what each promises. */
typedef enum {
  ES_CHECK_UNKNOWN, /* Zeroed memory proves nothing. */
  ES_CHECK_PROVED,
  ES_CHECK_CONDITIONAL, /* Proved, if pointers have the extents that were inferred. */
  ES_CHECK_FAILED
} es_check_verdict;

/* The static name that reports use, such as "proved". */
const char *es_check_verdict_name(es_check_verdict verdict);

/* An assumption that mends a program which has failed. */
typedef struct {
  const char *line; /* The directive with which it was checked again; NULL if there is none. */
  es_check_verdict verdict; /* What came of that: proved or conditional. */
} es_remedy;

/* The sizes at which a model runs, among those that were admitted. */
typedef struct {
  const char *needs;   /* A formula that holds at all of them. */
  const char *accepts; /* The same, if it holds at no others; else NULL. */
  const char *picture; /* Lines that show it along each dimension, or NULL. */

  es_named_values at; /* The size that was asked about, if any. */
  /* Whether that runs: "True", "False", a formula in the other dimensions, or NULL for unknown. */
  const char *runs_when;
  es_named_values nearest; /* A size that does, if that does not. */
} es_acceptance;

/* The outcome for one function, program or model. */
typedef struct {
  const char *file, *name;
  es_check_verdict verdict;
  const char *const *assumed; /* What the verdict takes for granted, in words. */
  size_t assumed_count;
  const char *directive;      /* The line that declares the extents that were inferred, or NULL. */
  const char *proviso;        /* Words that must accompany "proved", or NULL. */
  const es_finding *findings; /* Errors first, and of those the one with the smallest witness. */
  size_t finding_count;
  const es_doubt *doubts;
  size_t doubt_count;
  size_t proved_count;
  const char *reproducer; /* A C program that runs into the first error, if one was asked for. */
  /* What `ignore` comments have silenced. A claim that was only in doubt has no witness. */
  const es_finding *silenced;
  size_t silenced_count;
  es_remedy remedy;
  es_span span; /* Of the program's name. */
  /* If they were asked for, the obligations as SMT-LIB: a solver says `unsat` to one that holds. */
  const char *const *scripts;
  size_t script_count;
  const es_acceptance *acceptance; /* Of a model, whose findings are in the order of its nodes. */
} es_result;

/* A list of those. */
typedef struct {
  const es_result *at;
  size_t count;
} es_results;

/* The form of a report. One that a report does not have is taken as ES_AS_TEXT. */
typedef enum { ES_AS_TEXT, ES_AS_JSON, ES_AS_DOT, ES_AS_SARIF } es_format_kind;

/* The text that the command prints; `colour` adds terminal escapes. Like every report, it may be
 * cut short if the context fails. */
const char *es_report_text(es_ctx *cx, es_results results, bool colour);
/* One JSON object, as docs/findings.md describes it. */
const char *es_report_json(es_ctx *cx, es_results results);
/* One log of SARIF 2.1.0. */
const char *es_report_sarif(es_ctx *cx, es_results results);
/* `text` as a JSON string, quotes included. */
const char *es_json_string(es_ctx *cx, const char *text);
/* The failure of `cx` in the style of a compiler's message, or "" if there is none. It clears the
 * failure. */
const char *es_report_failure(es_ctx *cx, bool colour);

/* A report may be put together from parts, so that the contexts of its results need not last. All
 * its parts have one style. */
typedef struct {
  es_format_kind format;   /* Text, JSON or SARIF. */
  bool colour, names_file; /* For text. The second puts the file before the line of the verdict. */
} es_report_style;

/* Its text belongs to the context that made it. A copy of the text will do in its place. */
typedef struct {
  const char *text;
  bool is_failure;
} es_report_part;

/* The part for one result. */
es_report_part es_part_of_result(es_ctx *cx, const es_result *result, es_report_style style);
/* For the failure of `cx`, which it leaves as it is. Text has no place for one, so it is empty. */
es_report_part es_part_of_failure(es_ctx *cx, es_report_style style);
/* The whole report. `format` must be that of the parts, which may come from other contexts. */
const char *es_report_parts(es_ctx *cx, const es_report_part *parts, size_t count,
                            es_format_kind format);

ES_END_API
#endif
