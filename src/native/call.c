/* A call: all that the proof takes for granted is checked, and then the kernel runs. */
#include "native/call.h"

#include <stdalign.h>

static bool has_right_elements(es_native_caller *c, size_t position) {
  const es_native_parameter *parameter = &c->parameters[position];
  const es_native_argument *argument = &c->arguments[position];
  if (argument->type == parameter->type) return true;
  const char *found = es_native_type_name(argument->type);
  es_native_say(c, "`%s` must hold %s, not %s", parameter->name,
                es_native_type_name(parameter->type),
                found                 ? found
                : argument->type_name ? argument->type_name
                                      : "another type");
  return false;
}

/* NULL if the kernel can use the memory as it is. */
static const char *objection_to_layout(const es_native_caller *c, size_t position) {
  const es_native_argument *argument = &c->arguments[position];
  uintptr_t bytes = (uintptr_t)es_bytes_of(argument->type);
  if (argument->is_byte_swapped && bytes > 1) return "is not in this machine's byte order";
  if (argument->is_read_only && c->parameters[position].is_written)
    return "is read-only, but the kernel writes it";
  if (!c->values[position]) return NULL;
  if (argument->is_strided) return "is not contiguous in row-major order";
  if (!argument->value.data) return "has no memory";
  return (uintptr_t)argument->value.data & (bytes - 1) ? "is not aligned for its type" : NULL;
}

static bool take_array(es_native_caller *c, const es_native_array *array) {
  size_t position = array->position;
  const es_native_argument *argument = &c->arguments[position];
  if (!has_right_elements(c, position)) return false;
  if (!array->is_flat && argument->rank != array->rank) {
    es_native_say_shape(c, position);
    es_native_say(c, ", but %s has rank %zu", c->parameters[position].declaration, array->rank);
    return false;
  }
  c->values[position] = 1;
  for (size_t i = 0; i < argument->rank; i++)
    c->values[position] = es_saturating_mul(c->values[position], argument->shape[i]);
  const char *objection = objection_to_layout(c, position);
  if (objection) es_native_say(c, "`%s` %s", c->parameters[position].name, objection);
  return !objection;
}

static void take_integers(es_native_caller *c) {
  for (size_t i = 0; i < c->kernel->info.parameter_count; i++) {
    const es_native_argument *argument = &c->arguments[i];
    es_native_role role = c->parameters[i].role;
    if (role == ES_TAKES_ARRAY || (role == ES_TAKES_SIZE && argument->is_left_out) ||
        !es_is_integer(c->parameters[i].type))
      continue;
    c->values[i] =
        argument->is_natural ? (es_wide)argument->value.natural : (es_wide)argument->value.integer;
    c->known |= es_native_only(i);
  }
}

static bool integers_fit(es_native_caller *c) {
  for (size_t i = 0; i < c->kernel->info.parameter_count; i++) {
    es_scalar type = c->parameters[i].type;
    if (!(c->known & es_native_only(i)) || es_range_holds(es_range_of_type(type), c->values[i]))
      continue;
    es_native_say_values(c, "", es_native_only(i));
    es_native_say(c, " does not fit the type of `%s`, %s", c->parameters[i].name,
                  es_scalar_name(type));
    return false;
  }
  return true;
}

/* A fact with a size that is not known yet is passed over. */
static bool facts_hold(es_native_caller *c) {
  for (size_t i = 0; i < c->kernel->facts.count; i++) {
    const es_native_fact *fact = &c->kernel->facts.at[i];
    bool is_too_large = false;
    if (fact->holds.names & ~c->known ||
        (es_native_evaluate(&fact->holds, c->values, &is_too_large) && !is_too_large))
      continue;
    es_native_say(c, "the contract needs `%s`", fact->text);
    es_native_say_values(c, is_too_large ? ", which is too large to work out at " : ", but ",
                         fact->holds.names);
    return false;
  }
  return true;
}

/* ES_UNBOUNDED if it is too large to work out. */
static es_wide extent_of(const es_native_caller *c, const es_native_array *array,
                         size_t dimension) {
  bool is_too_large = false;
  es_wide extent = es_native_evaluate(&array->extents[dimension], c->values, &is_too_large);
  return is_too_large ? ES_UNBOUNDED : extent;
}

static bool has_right_shape(es_native_caller *c, const es_native_array *array) {
  const ptrdiff_t *shape = c->arguments[array->position].shape;
  bool fits = true;
  for (size_t i = 0; i < array->rank; i++)
    fits &= array->is_flat ? extent_of(c, array, i) <= c->values[array->position]
                           : extent_of(c, array, i) == shape[i];
  if (fits) return true;
  es_native_set names = 0;
  es_native_say_shape(c, array->position);
  es_native_say(c, ", but %s needs %s", c->parameters[array->position].declaration,
                array->is_flat ? "at least " : "(");
  for (size_t i = 0; i < array->rank; i++) {
    es_native_say(c, "%s", i ? ", " : "");
    es_native_say_integer(c, extent_of(c, array, i));
    names |= array->extents[i].names;
  }
  es_native_say(c, "%s", array->is_flat ? " elements" : array->rank == 1 ? ",)" : ")");
  es_native_say_values(c, ", as ", names);
  return false;
}

/* Of an array of the right shape: how many elements the kernel may touch. */
static size_t used_of(const es_native_caller *c, const es_native_array *array) {
  return (size_t)(array->is_flat ? extent_of(c, array, 0) : c->values[array->position]);
}

static es_wide integer_at(const void *data, es_scalar type, size_t i) {
  if (type == ES_INT32) return ((const int32_t *)data)[i];
  if (type == ES_INT64) return ((const int64_t *)data)[i];
  if (type == ES_UINT32) return ((const uint32_t *)data)[i];
  if (type == ES_UINT64) return ((const uint64_t *)data)[i];
  if (type == ES_INT16) return ((const int16_t *)data)[i];
  if (type == ES_UINT16) return ((const uint16_t *)data)[i];
  uint8_t byte = ((const uint8_t *)data)[i];
  return type == ES_INT8 ? es_wrap_to(type, byte) : byte;
}

static bool has_right_values(es_native_caller *c, const es_native_array *array) {
  const es_native_argument *argument = &c->arguments[array->position];
  bool is_too_large = false;
  es_range range = {es_native_evaluate(&array->lowest, c->values, &is_too_large),
                    es_native_evaluate(&array->highest, c->values, &is_too_large)};
  for (size_t i = 0, count = used_of(c, array); i < count; i++) {
    es_wide value = integer_at(argument->value.data, argument->type, i);
    if (es_range_holds(range, value) && !is_too_large) continue;
    es_native_say(c, "element %zu of `%s` is ", i, c->parameters[array->position].name);
    es_native_say_integer(c, value);
    es_native_say(c, ", but its values must be in ");
    es_native_say_integer(c, range.lo);
    es_native_say(c, " .. ");
    es_native_say_integer(c, range.hi);
    es_native_say_values(c, ", as ", array->lowest.names | array->highest.names);
    return false;
  }
  return true;
}

static es_range bytes_of(const es_native_caller *c, const es_native_array *array) {
  const es_native_argument *argument = &c->arguments[array->position];
  es_wide start = (uintptr_t)argument->value.data;
  return (es_range){start, start + (es_wide)used_of(c, array) * es_bytes_of(argument->type) - 1};
}

/* Other arrays may overlap, but a store through another name would undo the check of values. */
static bool keeps_its_values(es_native_caller *c, const es_native_array *array) {
  for (size_t i = 0; i < c->kernel->arrays.count; i++) {
    const es_native_array *other = &c->kernel->arrays.at[i];
    es_range shared = es_range_meet(bytes_of(c, array), bytes_of(c, other));
    if (other == array || !c->parameters[other->position].is_written || shared.lo > shared.hi)
      continue;
    es_native_say(c, "`%s` has a range of values, so it may not overlap `%s`, which is written",
                  c->parameters[array->position].name, c->parameters[other->position].name);
    return false;
  }
  return true;
}

static bool meets_contract(es_native_caller *c) {
  const es_native_array *arrays = c->kernel->arrays.at;
  size_t count = c->kernel->arrays.count;
  for (size_t i = 0; i < count; i++)
    if (!take_array(c, &arrays[i])) return false;
  take_integers(c);
  /* What was given comes first, as a bad number would make an array look wrong. */
  if (c->known && !(integers_fit(c) && facts_hold(c))) return false;
  if (!es_native_solve_sizes(c) || !integers_fit(c) || !facts_hold(c)) return false;
  for (size_t i = 0; i < count; i++)
    if (!has_right_shape(c, &arrays[i])) return false;
  for (size_t i = 0; i < count; i++)
    if (arrays[i].has_values &&
        !(has_right_values(c, &arrays[i]) && keeps_its_values(c, &arrays[i])))
      return false;
  return true;
}

bool es_native_call(const es_native *kernel, const es_native_argument *arguments,
                    es_native_outcome *outcome) {
  if (!kernel) {
    *outcome = (es_native_outcome){.message = "there is no kernel"};
    return false;
  }
  es_wide values[ES_MAX_NATIVE_PARAMETERS];
  uint8_t solved_from[ES_MAX_NATIVE_PARAMETERS];
  es_native_caller c = {kernel,  kernel->info.parameters, arguments,
                        outcome, .values = values,        .solved_from = solved_from};
  outcome->message[0] = '\0';
  if (!meets_contract(&c)) return false;
  es_native_value passed[ES_MAX_NATIVE_PARAMETERS];
  alignas(64) char nothing = 0; /* For an empty array that has no address. */
  for (size_t i = 0; i < kernel->info.parameter_count; i++) {
    passed[i] = arguments[i].value;
    if (c.solved & es_native_only(i)) passed[i].natural = (uint64_t)values[i];
    if (c.parameters[i].role == ES_TAKES_ARRAY && !passed[i].data) passed[i].data = &nothing;
  }
  size_t broken = (size_t)kernel->run(passed, &outcome->returned);
  if (!broken) return true;
  es_native_say(&c, "%s does not hold", kernel->preconditions.at[broken - 1].text);
  es_native_say_values(&c, ", as ", kernel->preconditions.at[broken - 1].names);
  return false;
}
