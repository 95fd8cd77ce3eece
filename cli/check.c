/* The command `check`. */
#include "output.h"
#include "tally.h"

static exit_status write_reproducer(const char *path, const char *reproducer) {
  if (reproducer) return write_file(path, reproducer);
  note("%s was not written, as no C function has an error", path);
  return STATUS_PROVED;
}

static exit_status status_of(const arguments *args, const outcome *one) {
  if (one->part.is_failure) return STATUS_BAD_INPUT;
  if (one->verdict == ES_CHECK_FAILED) return STATUS_FAULT;
  bool is_open = one->verdict == ES_CHECK_UNKNOWN ||
                 (one->verdict == ES_CHECK_CONDITIONAL && args->check.strict);
  return is_open && !args->allow_unknown ? STATUS_UNKNOWN : STATUS_PROVED;
}

/* What has come of the files so far. */
typedef struct {
  const arguments *args;
  pool *memory;
  tally counts;
  POOL_LIST(es_report_part) parts;
  word_list names;
  const char *reproducer;
  exit_status status;
  size_t script_count;
  bool cannot_write_scripts;
} harvest;

/* Numbers run on from one function to the next, so that two of one name stay apart. */
static void write_scripts(harvest *h, const outcome *one) {
  for (size_t i = 0; i < one->scripts.count && !h->cannot_write_scripts; i++) {
    exit_status status =
        write_script(h->args->smt_folder, one->name, ++h->script_count, one->scripts.at[i]);
    h->cannot_write_scripts = status != STATUS_PROVED;
    h->status = worse(h->status, status);
  }
}

static void take(harvest *h, const outcome *one) {
  if (one->part.is_failure || h->args->format == ES_AS_TEXT) hide_progress(&h->counts);
  if (one->part.is_failure) print_to_stderr(one->complaint);
  if (h->args->format == ES_AS_TEXT) print(one->part.text);
  POOL_PUSH(h->memory, h->parts, one->part);
  if (one->name) POOL_PUSH(h->memory, h->names, one->name);
  if (!h->reproducer) h->reproducer = one->reproducer;
  h->status = worse(h->status, status_of(h->args, one));
  write_scripts(h, one);
  count_outcome(&h->counts, one);
}

static exit_status print_document(const harvest *h) {
  es_ctx *cx = new_context(h->args);
  const char *text = es_report_parts(cx, h->parts.at, h->parts.count, h->args->format);
  exit_status status = es_ctx_status(cx) == ES_OK ? STATUS_PROVED : report_failure(cx);
  if (status == STATUS_PROVED) print(text);
  es_ctx_free(cx);
  return status;
}

static exit_status conclude(const harvest *h, const input_files *inputs) {
  const arguments *args = h->args;
  exit_status status = h->status;
  bool has_results = h->names.count > h->counts.refused_functions;
  if (args->format == ES_AS_TEXT)
    print_summary(&h->counts);
  else if (args->format == ES_AS_SARIF || has_results || inputs->chosen.count > 1 ||
           args->allow_unknown)
    status = worse(status, print_document(h));
  if (!h->counts.unread_files)
    status = worse(status, expect_functions(args, inputs, strings_of(h->names)));
  if (args->repro && has_results)
    status = worse(status, write_reproducer(args->repro, h->reproducer));
  return status;
}

static exit_status check_inputs(const arguments *args, input_files *inputs) {
  if (expect_options_to_fit(args, inputs) != STATUS_PROVED ||
      expect_no_input_at(args, inputs, "--repro", args->repro) != STATUS_PROVED)
    return STATUS_BAD_INPUT;
  crew *workers = crew_start(args, inputs);
  if (!workers) return STATUS_BAD_INPUT;
  harvest h = {args, &inputs->memory, new_tally(inputs->chosen.count)};
  h.counts.noun = count_models(inputs) == inputs->chosen.count ? "model" : "function";
  for (; h.counts.files_done < inputs->chosen.count; h.counts.files_done++) {
    for (size_t i = 0;; i++) {
      show_progress(&h.counts);
      const outcome *one = crew_await(workers, h.counts.files_done, i);
      if (!one) break;
      take(&h, one);
    }
  }
  hide_progress(&h.counts);
  exit_status status = conclude(&h, inputs);
  crew_free(workers);
  return status;
}

exit_status run_check(const arguments *args) {
  input_files inputs = {0};
  exit_status status = list_inputs(args, &inputs) ? check_inputs(args, &inputs) : STATUS_BAD_INPUT;
  pool_free(&inputs.memory);
  return status;
}
