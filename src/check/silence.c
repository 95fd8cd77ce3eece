/* Findings that an `ignore` comment turns into assumptions. Each is set aside as soon as it is
 * found, so that the rest of the function is checked as closely as if there were none. */
#include "base/text.h"
#include "cfront/cfront.h"
#include "check/checker.h"

/* The reason that a comment gives for the fault; NULL if none names it. */
static const char *excuse_for(es_checker *c, const es_fault *fault) {
  if (!c->prepared.program->origin || !fault->span.source) return NULL;
  es_silencers all = c->prepared.program->origin->silencers;
  for (size_t i = 0; i < all.count; i++)
    if (all.at[i].span.source->text == fault->span.source->text &&
        all.at[i].line == fault->span.line && all.at[i].kind == es_kind_of_fault(fault->cause))
      return es_copy_text(&c->cx->keep, all.at[i].reason, all.at[i].reason_length);
  return NULL;
}

static void add_silenced(es_checker *c, es_finding finding, const char *excuse) {
  finding.excuse = excuse;
  for (size_t i = 0; i < c->silenced.count; i++) {
    es_finding *known = &c->silenced.at[i];
    if (known->kind != finding.kind || known->span.source != finding.span.source ||
        known->span.line != finding.span.line || known->span.column != finding.span.column)
      continue;
    if (!known->has_witness) *known = finding;
    return;
  }
  ES_PUSH(&c->cx->keep, c->silenced, finding);
}

/* Returns how many are kept. */
static size_t silence_among(es_checker *c, es_witness *witnesses, size_t count, bool are_warnings) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const char *excuse = excuse_for(c, &witnesses[i].fault);
    /* Other ways to the same place have not been compared with it. */
    witnesses[i].smallest &= !excuse;
    if (excuse)
      add_silenced(c, es_finding_of(c, &witnesses[i], are_warnings), excuse);
    else
      witnesses[kept++] = witnesses[i];
  }
  return kept;
}

void es_silence_witnesses(es_checker *c) {
  c->errors.count = silence_among(c, c->errors.at, c->errors.count, false);
  c->warnings.count = silence_among(c, c->warnings.at, c->warnings.count, true);
}

void es_settle_unless_silenced(es_checker *c, const es_obligation *o) {
  size_t proved = c->proved_count, errors = c->errors.count, doubts = c->doubts.count;
  es_settle(c, o);
  if (c->proved_count > proved) return;
  if (c->errors.count > errors) es_silence_witnesses(c);
  const char *excuse = o->doubt ? NULL : excuse_for(c, &o->fault);
  if (!excuse) ES_PUSH(&c->arena, c->unproved, o);
  if (!excuse || c->doubts.count == doubts) return;
  es_doubt doubt = c->doubts.at[--c->doubts.count].doubt;
  add_silenced(c, (es_finding){es_kind_of_fault(o->fault.cause), false, doubt.span, doubt.reason},
               excuse);
}

bool es_may_silence_overflow(es_checker *c) {
  for (size_t i = 0; i < c->analysis.obligations.count; i++) {
    const es_obligation *o = &c->analysis.obligations.at[i];
    if (!o->doubt && es_kind_of_fault(o->fault.cause) == ES_KIND_OVERFLOW &&
        excuse_for(c, &o->fault))
      return true;
  }
  return false;
}

const char *es_silenced_assumption(es_ctx *cx, const es_finding *f) {
  return es_format(cx, "the silenced %s at %s:%u:%u does not happen%s%s", es_kind_name(f->kind),
                   f->span.source->name, f->span.line, f->span.column, *f->excuse ? ": " : "",
                   f->excuse);
}
