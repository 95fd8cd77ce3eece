#include <string.h>

#include "output.h"

static const struct {
  const char *name;
  command_bit bit;
  exit_status (*run)(const arguments *);
} commands[] = {
    {"check", CHECK, run_check},    {"bounds", BOUNDS, run_bounds},
    {"deps", DEPS, run_deps},       {"ir", IR, run_ir},
    {"prove", PROVE, run_prove},    {"simplify", SIMPLIFY, run_simplify},
    {"shapes", SHAPES, run_shapes}, {"opt", OPT, run_opt},
};

exit_status worse(exit_status a, exit_status b) {
  static const int weight[] = {
      [STATUS_PROVED] = 0, [STATUS_UNKNOWN] = 1, [STATUS_FAULT] = 2, [STATUS_BAD_INPUT] = 3};
  return weight[a] > weight[b] ? a : b;
}

es_ctx *new_context(const arguments *args) {
  es_ctx *cx = es_ctx_new();
  if (!cx) run_out_of_memory();
  es_allow_z3(cx, !args->no_z3);
  es_ctx_limit_time(cx, args->timeout);
  return cx;
}

static exit_status run_command(size_t index, char **words, size_t count) {
  pool memory = {0};
  arguments args = {0};
  exit_status status = STATUS_PROVED;
  if (!parse_arguments(commands[index].name, commands[index].bit, words, count, &memory, &args))
    status = STATUS_BAD_INPUT;
  else if (args.help)
    fputs(help_text(commands[index].name), stdout);
  else
    status = commands[index].run(&args);
  pool_free(&memory);
  return status;
}

static exit_status run(int argc, char **argv) {
  if (argc < 2) {
    fputs(help_text(NULL), stderr);
    return STATUS_BAD_INPUT;
  }
  const char *word = argv[1];
  if (strcmp(word, "--version") == 0) {
    printf("everyshape %s\n", es_version());
    return STATUS_PROVED;
  }
  if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
    fputs(help_text(argv[2]), stdout);
    return STATUS_PROVED;
  }
  for (size_t i = 0; i < COUNT(commands); i++)
    if (strcmp(word, commands[i].name) == 0) return run_command(i, argv + 2, (size_t)argc - 2);
  return complain("`%s` is not a command; `everyshape --help` lists them", word);
}

int main(int argc, char **argv) {
  guard_output();
  parse_on_own_threads();
  keep_spare_stack();
  exit_status status = run(argc, argv);
  flush_output();
  return (int)status;
}
