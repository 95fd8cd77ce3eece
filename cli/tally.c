#include "tally.h"

tally new_tally(size_t files) { return (tally){files, .has_terminal = is_terminal(stderr)}; }

void count_outcome(tally *counts, const outcome *one) {
  counts->functions += one->name != NULL;
  counts->silenced += one->silenced_count;
  if (!one->part.is_failure)
    counts->verdicts[one->verdict]++;
  else if (one->name)
    counts->refused_functions++;
  else
    counts->unread_files++;
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static bool has_several(const tally *counts) { return counts->files > 1 || counts->functions > 1; }

void show_progress(tally *counts) {
  if (!counts->has_terminal || !has_several(counts)) return;
  counts->shown = fprintf(stderr, "\rchecking file %zu of %zu; %zu %s%s done, %zu failed ",
                          counts->files_done + 1, counts->files, counts->functions, counts->noun,
                          plural(counts->functions), counts->verdicts[ES_CHECK_FAILED]);
}

void hide_progress(tally *counts) {
  if (counts->shown > 0) fprintf(stderr, "\r%*s\r", counts->shown, "");
  counts->shown = 0;
}

void print_summary(const tally *counts) {
  static const es_check_verdict order[] = {ES_CHECK_PROVED, ES_CHECK_CONDITIONAL, ES_CHECK_FAILED,
                                           ES_CHECK_UNKNOWN};
  if (!has_several(counts)) return;
  printf("\n%zu %s%s in %zu file%s:", counts->functions, counts->noun, plural(counts->functions),
         counts->files, plural(counts->files));
  for (size_t i = 0; i < COUNT(order); i++)
    printf("%s %zu %s", i ? "," : "", counts->verdicts[order[i]], es_check_verdict_name(order[i]));
  if (counts->refused_functions) printf(", %zu could not be checked", counts->refused_functions);
  if (counts->silenced)
    printf("; %zu finding%s silenced", counts->silenced, plural(counts->silenced));
  if (counts->unread_files)
    printf("; %zu file%s could not be read", counts->unread_files, plural(counts->unread_files));
  putchar('\n');
}
