#include <string.h>

#include "cli.h"

static const char program[] =
    "everyshape proves tensor code for every size, or prints the smallest size that breaks it.\n"
    "\n"
    "Usage:\n"
    "  everyshape check FILE...    prove C functions, .te programs or ONNX models\n"
    "  everyshape shapes MODEL     the shape of every tensor of an ONNX model, as a formula\n"
    "  everyshape bounds FILE...   the part of each buffer that is read and written\n"
    "  everyshape deps FILE...     hazards between statements, and which loops are parallel\n"
    "  everyshape opt FILE         the same functions as fast C, each step proved\n"
    "  everyshape ir FILE          print the verified loop IR\n"
    "  everyshape prove CLAIM      decide a claim about integers\n"
    "  everyshape simplify EXPR    shorten a formula\n"
    "  everyshape COMMAND --help   the options of a command\n"
    "  everyshape --version\n"
    "\n"
    "Examples:\n"
    "  everyshape check blur.c\n"
    "  everyshape check gemm.c --shape 'a[m * lda]' --assume 'lda >= k'\n"
    "  everyshape check unet.onnx --at height=500,width=333\n"
    "  everyshape prove 'i * n + j < m * n' --assume '0 <= i < m and 0 <= j < n'\n"
    "\n"
    "The file - is standard input.\n"
    "\n"
    "Exit status: 0 proved; 1 a fault was found; 2 the call or the input cannot be read;\n"
    "3 no fault was found, but something is unknown.\n";

#define READING_OPTIONS                                                                   \
  "  --function NAME     only this function, even if it is static (may be repeated)\n"    \
  "  --shape 'a[m * n]'  the extent of a pointer, in elements\n"                          \
  "  --assume EXPR       a precondition, in C syntax\n"                                   \
  "  --writes BUFFER     every element of BUFFER must be stored\n"                        \
  "  --contracts FILE    directives from a side file, for code that stays untouched\n"    \
  "  -p BUILD_DIR        take the flags from its compile_commands.json\n"                 \
  "  --language NAME     c, te or onnx, where neither the name nor a pipe's bytes tell\n" \
  "  -D..., -I..., -U... as for a C compiler\n"                                           \
  "  -- FLAGS            any other flags for clang\n"

#define LIMIT_OPTIONS(DEFAULT)                                                                  \
  "  --timeout SECONDS   the time for each function" DEFAULT "; what is left over is unknown\n" \
  "  --no-z3             never run Z3\n"

#define MODEL_OPTIONS                                                                         \
  "  --dim past=0..      the range of a dimension, also 1..512 or 8; else it is at least 1\n" \
  "  --assume EXPR       a fact about the dimensions, in Python syntax\n"

static const char shapes[] =
    "Usage: everyshape shapes MODEL.onnx... [OPTIONS]\n"
    "\n"
    "Gives the type and the shape of every tensor, as formulas in the dimensions of the inputs.\n"
    "They hold wherever the model runs; `everyshape check` says where that is.\n"
    "\n"
    "Options:\n"
    "  -o OUT.onnx         also write a copy of the model that declares them\n" MODEL_OPTIONS
    "  --format FORMAT     text (the default), or json, which also lists the constants\n"
    "  --timeout SECONDS   the time for each model (60), after which formulas are not shortened\n"
    "  --no-z3             never run Z3\n"
    "\n"
    "Examples:\n"
    "  everyshape shapes llama.onnx --dim past=0..\n"
    "  everyshape shapes unet.onnx -o unet_with_shapes.onnx\n";

static const char check[] =
    "Usage: everyshape check FILE... [OPTIONS] [-- FLAGS]\n"
    "       everyshape check -p BUILD_DIR [FILE...] [OPTIONS] [-- FLAGS]\n"
    "\n"
    "Proves each function of a .c file, or the program in a .te file, for every size.\n"
    "For an .onnx model, it gives the rule for the input sizes at which the model runs.\n"
    "With -p and no FILE, it checks all the C of that build. The file - is standard input.\n"
    "\n"
    "Options:\n"
    "  --checks KIND,...   only these of out-of-bounds, div-by-zero, assert, overflow, race,\n"
    "                      uninit and unwritten\n"
    "  --strict            report all overflow, as errors, and exit 3 for `conditional`\n"
    "  --repro OUT.c       write a program that runs into the first error\n"
    "  --dump-smt DIR      write each obligation as SMT-LIB, for a solver of your own\n"
    "  --allow-unknown     exit 0 where something is unknown, or there is no function to check\n"
    "  --no-advice         give only the witness of an error\n"
    "  -j N                the number of threads; 0 is one a core\n"
    "  --format FORMAT     text (the default), json or sarif\n" LIMIT_OPTIONS(" (60)")
        READING_OPTIONS
    "\n"
    "For a model:\n"
    "  --at h=500,w=333    say whether this size runs, and give the nearest that "
    "does\n" MODEL_OPTIONS
    "  --checks shape      leave out the warnings: signature, broadcast, release, fixed-axis\n"
    "\n"
    "A contract can also stand directly above a function:\n"
    "  // everyshape: shape a[m * lda], x[n]\n"
    "  // everyshape: assume lda >= n\n"
    "A comment at the end of a line, or above it, silences a finding:\n"
    "  // everyshape: ignore out-of-bounds the caller pads each row\n"
    "\n"
    "Examples:\n"
    "  everyshape check blur.c --repro crash.c\n"
    "  everyshape check kernels.c --function gemm --format json -- -Iinclude -DTILE=8\n"
    "  everyshape check -p build -j 0 --format sarif > everyshape.sarif\n"
    "  everyshape check loop.te --checks out-of-bounds\n";

static const char bounds[] =
    "Usage: everyshape bounds FILE... [OPTIONS] [-- FLAGS]\n"
    "       everyshape bounds -p BUILD_DIR [FILE...] [OPTIONS] [-- FLAGS]\n"
    "\n"
    "Prints the box of each buffer that is read, and that is written, as formulas in the sizes.\n"
    "\n"
    "Options:\n"
    "  --line N            only for the statement that starts on line N\n"
    "  --iteration         with --line, for one iteration of that loop\n"
    "  --format FORMAT     text (the default) or json\n" LIMIT_OPTIONS("") READING_OPTIONS
    "\n"
    "Example:\n"
    "  everyshape bounds conv.c --line 12 --iteration\n";

static const char deps[] =
    "Usage: everyshape deps FILE... [OPTIONS] [-- FLAGS]\n"
    "       everyshape deps -p BUILD_DIR [FILE...] [OPTIONS] [-- FLAGS]\n"
    "\n"
    "Prints which loops may run in parallel, and every hazard on a buffer, with a witness.\n"
    "\n"
    "Options:\n"
    "  --format FORMAT     text (the default), json or dot\n" LIMIT_OPTIONS("") READING_OPTIONS
    "\n"
    "Example:\n"
    "  everyshape deps stencil.c --format dot | dot -Tsvg > stencil.svg\n";

static const char opt[] =
    "Usage: everyshape opt FILE [-o OUT.c] [OPTIONS] [-- FLAGS]\n"
    "\n"
    "Writes the file again, with vectorised and threaded loops for each function that `check`\n"
    "proves. They give the same results bit for bit, if both are compiled with -ffp-contract=off.\n"
    "Where buffers overlap or an assumption fails, the original loops run.\n"
    "\n"
    "Options:\n"
    "  -o OUT.c            where to write it; else to standard output\n"
    "  --fast-math         reorder sums, and use vector exp, log, tanh and erf (within 3 ULP)\n"
    "  --target NAME       native (the default), sse2, avx2, avx512 or neon\n"
    "  --explain           print the steps that were taken, and why others were not\n"
    "  --timeout SECONDS   the time for all of it (default 60); what is left over stays as it is\n"
    "  --no-z3             never run Z3\n" READING_OPTIONS "\n"
    "Exit status: 0 written; 1 a function fails `check`, and nothing is written; 2 bad input;\n"
    "3 a function is neither proved nor failed, and is left as it is.\n"
    "\n"
    "Example:\n"
    "  everyshape opt matmul.c -o fast.c && cc -O3 -march=native -fopenmp -c fast.c\n";

static const char ir[] = "Usage: everyshape ir FILE [OPTIONS] [-- FLAGS]\n"
                         "\n"
                         "Prints the loop IR of a .c or .te file, as text that reads back.\n"
                         "\n"
                         "Options:\n" READING_OPTIONS "\n"
                         "Example:\n"
                         "  everyshape ir kernels.c --function gemm > gemm.te\n";

static const char prove[] =
    "Usage: everyshape prove CLAIM [OPTIONS]\n"
    "       everyshape prove --batch FILE [OPTIONS]\n"
    "\n"
    "Says whether a claim about unbounded integers, in Python's syntax, holds always, sometimes\n"
    "or never, and gives values that break it.\n"
    "\n"
    "Options:\n"
    "  --assume EXPR       what may be taken for granted (may be repeated)\n"
    "  --batch FILE        answer one JSON question a line; - is standard input\n"
    "  --dump-smt DIR      write each question as SMT-LIB, for a solver of your own\n"
    "  --format FORMAT     text (the default) or json\n"
    "  --timeout SECONDS   the time for each question\n"
    "  --no-z3             never run Z3\n"
    "\n"
    "Examples:\n"
    "  everyshape prove 'n // 8 * 8 == n' --assume 'n >= 1'\n"
    "  echo '{\"vars\": {\"n\": [1, null]}, \"claim\": \"n * n >= n\"}' | everyshape prove --batch "
    "-\n";

static const char simplify[] =
    "Usage: everyshape simplify EXPR [OPTIONS]\n"
    "\n"
    "Shortens a formula in Python's syntax.\n"
    "\n"
    "Options:\n"
    "  --assume EXPR       what may be taken for granted (may be repeated)\n"
    "  --format FORMAT     text (the default) or json\n"
    "  --timeout SECONDS   stop shortening after this long\n"
    "\n"
    "Example:\n"
    "  everyshape simplify '(i * n + j) // n' --assume '0 <= j < n'\n";

const char *help_text(const char *command) {
  if (!command) return program;
  if (strcmp(command, "check") == 0) return check;
  if (strcmp(command, "shapes") == 0) return shapes;
  if (strcmp(command, "bounds") == 0) return bounds;
  if (strcmp(command, "deps") == 0) return deps;
  if (strcmp(command, "opt") == 0) return opt;
  if (strcmp(command, "ir") == 0) return ir;
  if (strcmp(command, "prove") == 0) return prove;
  return strcmp(command, "simplify") == 0 ? simplify : program;
}
