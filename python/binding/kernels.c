/* check, bounds and deps. Each gives the program's own JSON and text. */
#include "reader.h"

typedef struct {
  const char *command;
  es_read_options read;
  es_check_options check;
  double timeout;
  unsigned line;
  int is_iteration;
} request;

typedef struct {
  const char *json, *text; /* NULL if there is nothing to report. */
  bool is_malformed;
} answer;

static es_kinds read_kinds(reader *r, PyObject *sequence) {
  es_strings names = read_strings(r, sequence);
  es_kinds kinds = 0;
  for (size_t i = 0; i < names.count; i++) {
    int kind = 0;
    while (kind < ES_KIND_COUNT && strcmp(es_kind_name((es_kind)kind), names.at[i]) != 0) kind++;
    if (kind == ES_KIND_COUNT) PyErr_Format(input_error, "`%s` is no kind of fault", names.at[i]);
    kinds |= ES_KIND_BIT(kind);
  }
  return kinds;
}

static answer answer_check(es_ctx *cx, es_result result) {
  if (es_ctx_status(cx) != ES_OK) return (answer){0};
  es_results results = {&result, 1};
  return (answer){es_report_json(cx, results), es_report_text(cx, results, false)};
}

static answer answer_regions(es_ctx *cx, es_program *program, const request *job) {
  es_region_report report = {es_program_file(program), es_program_name(program)};
  es_findings errors = es_ir_verify(program);
  if (errors.count) {
    answer refusal =
        answer_check(cx, (es_result){report.file, report.name, ES_CHECK_FAILED,
                                     .findings = errors.at, .finding_count = errors.count});
    refusal.is_malformed = true;
    return refusal;
  }
  const es_ir_stmt *statement = job->line ? es_program_statement_at(program, job->line) : NULL;
  es_accesses *accesses = job->line && !statement ? NULL : es_accesses_of(program);
  if (!accesses) return (answer){0};
  es_bounds_list bounds;
  es_dependences dependences;
  report.doubts = es_accesses_doubts(accesses);
  if (strcmp(job->command, "bounds") == 0) {
    bounds = (job->is_iteration ? es_bounds_of_iteration : es_bounds_of)(accesses, statement);
    report.bounds = &bounds;
  } else {
    dependences = es_dependences_of(accesses);
    report.dependences = &dependences;
  }
  if (es_ctx_status(cx) != ES_OK) return (answer){0};
  return (answer){es_report_regions(cx, &report, 1, ES_AS_JSON),
                  es_report_regions(cx, &report, 1, ES_AS_TEXT)};
}

static PyObject *answer_all(reader *r, const es_source *source, const request *job) {
  es_ctx *cx = r->cx;
  es_programs programs = es_read(cx, source, &job->read);
  PyObject *list = has_failed(r) ? NULL : PyList_New(0);
  for (size_t i = 0; list && i < programs.count && PyErr_CheckSignals() == 0; i++) {
    PyThreadState *thread = PyEval_SaveThread();
    es_ctx_limit_time(cx, job->timeout);
    answer one = strcmp(job->command, "check") == 0
                     ? answer_check(cx, es_check(programs.at[i], &job->check))
                     : answer_regions(cx, programs.at[i], job);
    PyEval_RestoreThread(thread);
    if (has_failed(r)) break;
    if (one.is_malformed) {
      PyErr_Format(input_error, "%s", one.text);
      break;
    }
    if (one.json) append_new(&list, Py_BuildValue("NN", str_of(one.json), str_of(one.text)));
  }
  return list;
}

static PyObject *analyse(PyObject *module, PyObject *args) {
  (void)module;
  request job = {0};
  const char *name = NULL, *text = NULL;
  Py_ssize_t size = 0;
  PyObject *lists = NULL, *kinds = NULL;
  int is_strict = 0;
  if (!PyArg_ParseTuple(args, "syz#OOpdIp", &job.command, &name, &text, &size, &lists, &kinds,
                        &is_strict, &job.timeout, &job.line, &job.is_iteration))
    return NULL;
  reader r;
  if (!open_private_reader(&r)) return NULL;
  job.read = read_options(&r, lists);
  job.check = (es_check_options){read_kinds(&r, kinds), is_strict, .advice = true};
  const es_source *source = read_source(&r, name, text, size);
  return close_reader(&r, has_failed(&r) ? NULL : answer_all(&r, source, &job));
}

PyMethodDef kernel_functions[] = {{"analyse", analyse, METH_VARARGS}, {0}};
