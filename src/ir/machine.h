/* The state of a run. */
#ifndef ES_IR_MACHINE_H
#define ES_IR_MACHINE_H

#include "ir/memory.h"
#include "ir/run.h"
#include "sym/rewrite.h"

/* One lane of a value. */
typedef struct {
  es_wide integer; /* Also the byte offset of a pointer. */
  double real;
  es_memory *memory;
  bool has_wrapped; /* Unbounded integers might have given another value. */
  bool is_opaque;   /* Its value is not known. */
  int64_t row;      /* Of a pointer into a table: 0 for the table itself, else 1 + the row. */
} es_datum;

typedef struct {
  es_datum *lanes; /* Of a scalar. */
  bool is_set;
  es_touches touches;
  es_memory *memory; /* Of a buffer. */
  es_wide *extents;
} es_variable;

typedef struct es_held_lock {
  const struct es_held_lock *outer;
  uint32_t bit; /* As in es_touch. */
} es_held_lock;

typedef struct es_running_loop {
  const struct es_running_loop *outer;
  const es_ir_stmt *stmt;
  bool is_parallel;
  uint32_t began, iteration_began; /* On the clock. */
  const es_held_lock *held;        /* Those around it, which keep none of its iterations apart. */
} es_running_loop;

typedef struct {
  es_ctx *cx;
  const es_prepared *prepared;
  const es_run_options *options;
  const es_fault *focus;
  es_arena arena;
  es_model arguments;
  es_variable *variables; /* By id. */
  const es_running_loop *loop;
  size_t parallel_depth;
  bool in_precondition;
  const es_held_lock *held;
  ES_VECTOR(const char *) lock_names; /* By their bits. */

  uint32_t clock;       /* Counts the accesses inside parallel loops. */
  uint32_t rival_time;  /* After a race: that of the earlier access. */
  uint32_t wanted_time; /* Unless 0, the run ends at this access, as if it raced. */

  bool has_ended;
  es_run run;
} es_machine;

/* Ends the run with the fault, unless it is one that the run may go on from. */
void es_machine_fault(es_machine *m, es_fault fault);
void es_machine_give_up(es_machine *m, es_span span, const char *reason);
/* Counts a step; false if the run has ended. */
bool es_machine_step(es_machine *m, es_span span);
bool es_machine_looks_for(const es_machine *m, es_kind kind);
/* Whether a fault of memory is one that ends the run. */
bool es_machine_attends_to(const es_machine *m, const es_fault *fault);

/* The value of a part of the contract, at the run's arguments. */
es_wide es_machine_contract_value(es_machine *m, const es_ir_expr *e);
void es_machine_set_parameter(es_machine *m, const es_ir_var *var, es_datum datum);
void es_machine_allocate(es_machine *m, const es_ir_var *buffer);
void es_machine_run_body(es_machine *m);

es_datum es_machine_evaluate(es_machine *m, const es_ir_expr *e, int32_t lane);
/* For a value that steers the run, which ends if it is opaque. */
es_datum es_machine_settle(es_machine *m, const es_ir_expr *e, int32_t lane);
es_datum es_machine_add(es_scalar type, es_datum a, es_datum b);
uint64_t es_datum_bits(es_scalar type, es_datum datum);
es_datum es_datum_of_bits(es_scalar type, uint64_t bits);

/* Where a lane of a use, a load or a dereference lies. With neither pointer it lies nowhere. */
typedef struct {
  const void *site;
  es_span span;
  es_scalar type;
  const es_ir_var *scalar;
  es_memory *memory;
  es_wide offset;  /* In bytes; of a scalar, the lane. */
  bool is_entry;   /* Of a table of pointers. */
  bool is_padding; /* Then it may be copied unset. */
} es_place;

es_place es_machine_locate(es_machine *m, const es_ir_expr *e, int32_t lane, bool is_write);
/* `count` bytes at the pointer, which the fault's site accesses. */
es_place es_machine_reach(es_machine *m, es_datum pointer, es_wide count, es_fault fault);
es_datum es_machine_read(es_machine *m, const es_place *place);
void es_machine_write(es_machine *m, const es_place *place, es_datum datum);

/* run_memory.c */
void es_machine_run_heap(es_machine *m, const es_ir_stmt *s);
void es_machine_run_release(es_machine *m, const es_ir_stmt *s);
void es_machine_run_bytes(es_machine *m, const es_ir_stmt *s);

#endif
