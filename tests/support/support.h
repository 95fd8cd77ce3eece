/* What the unit tests share. */
#ifndef ES_TESTS_SUPPORT_H
#define ES_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "everyshape/everyshape.h"

/* A test whose state is a fresh context. */
#define WITH_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
int open_context(void **state);
int close_context(void **state);

const es_source *source_of(es_ctx *cx, const char *name, const char *text);
es_expr formula(es_ctx *cx, const char *text);
es_expr condition(es_ctx *cx, const char *text);
/* The one program in the text, which is C or IR as the name says. */
es_program *program_of(es_ctx *cx, const char *name, const char *text);
/* "proved", "unknown", or the first error as "KIND NAME=VALUE ...". It lives as long as `cx`. */
const char *outcome_of(es_ctx *cx, const es_result *result);
void expect_substring(const char *text, const char *part);

/* Denies the context's `nth` allocation from now, and no other. For one context at a time. */
void deny_allocation(es_ctx *cx, size_t nth);
/* 0 once it has been denied. */
size_t allocations_until_denial(void);

#endif
