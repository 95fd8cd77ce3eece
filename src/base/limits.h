/* Every limit on the size of input. docs/limits.md has a row for each, and a test compares them. */
#ifndef ES_BASE_LIMITS_H
#define ES_BASE_LIMITS_H

enum {
  ES_MAX_SOURCE_BYTES = 64 << 20,

  /* Formulas and loop IR */
  ES_MAX_NESTING = 1000, /* Of terms, expressions and statements; walks over them recurse. */
  ES_MAX_INTEGER_BITS = 1 << 16, /* Keeps GMP, which cannot report failure, from running dry. */
  ES_MAX_TERM_PARTS = 4096,      /* Summands of a polynomial, after products are expanded. */
  ES_MAX_TERM_DEGREE = 256,
  ES_MAX_FORMULA_BYTES = 16 << 20,   /* Shared subterms make printed text grow exponentially. */
  ES_MAX_EXPRESSION_NODES = 1 << 20, /* Of one IR expression, with shared parts written out. */
  ES_MAX_PROGRAM_NODES = 1 << 22,
  ES_MAX_ERRORS = 1000, /* That the verifier lists. */
  ES_MAX_RANK = 32,
  ES_MAX_LANES = 1024,
  ES_MAX_RACE_PAIRS = 1 << 15, /* Of accesses in one parallel loop. Each holds a path of its own. */

  /* C */
  ES_MAX_C_WEIGHT = 16000, /* See cfront/gauge.c. It fills at most two thirds of clang's stack. */
  ES_MAX_MACRO_TOKENS = 1 << 23,
  ES_MAX_C_NESTING = 300, /* One level of C can make several of the IR. */
  ES_MAX_INLINED_STATEMENTS = 20000,
  ES_MAX_NATIVE_PARAMETERS = 128,

  /* Optimising. Past one, the function is left as it is, or the step is refused. */
  ES_MAX_NEST_RANK = 12,
  ES_MAX_BAND = 12,            /* Loops that one step reorders. */
  ES_MAX_TABLE_ELEMENTS = 256, /* Of a constant array inside the function. */
  ES_MAX_UNROLLED_COPIES = 256,

  /* Models */
  ES_MAX_MODEL_MEBIBYTES = 4096, /* Twice what Protocol Buffers can write. */
  ES_MAX_MODEL_NODES = 1 << 20,
  ES_MAX_MODEL_PARTS = 1 << 23,    /* Tensors, operands, attributes and declared dimensions. */
  ES_MAX_EXPANDED_NODES = 1 << 20, /* Those that one walk runs, in functions and subgraphs too. */
  ES_MAX_GRAPH_NESTING = 64,       /* Of subgraphs and functions. */
  ES_MAX_MODEL_CASES = 64,         /* Where a rank depends on the sizes. */

  /* Exploring */
  ES_MAX_PATHS = 10000000, /* Unless the caller names another number. */
  ES_MAX_SUMMARY_PATHS = 4000,
  ES_MAX_CALLS_OF_A_RUN = 1 << 22,
  ES_MAX_FIXED_VALUES = 1 << 16, /* A wider range is as good as endless. */
};

#endif
