#define _GNU_SOURCE /* For dl_iterate_phdr. */
#include "native/machine.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/arena.h"

void es_identify_processor(es_sha256 *hash) {
  static const char *const fields[] = {"vendor_id", "cpu family", "model", "flags",
                                       "Features",  "CPU ",       "isa"};
  struct utsname system;
  if (uname(&system) == 0) es_sha256_add_string(hash, system.machine);
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file) {
    es_sha256_add_string(hash, system.nodename); /* Then no other machine shares the entry. */
    return;
  }
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, file) > 1;)
    for (size_t i = 0; i < ES_COUNT(fields); i++)
      if (strncmp(line, fields[i], strlen(fields[i])) == 0) es_sha256_add_string(hash, line);
  free(line);
  fclose(file);
}

typedef ElfW(Phdr) segment;

static const char *start_of(const struct dl_phdr_info *object, const segment *part) {
  return (const char *)(object->dlpi_addr + part->p_vaddr); // NOLINT(performance-no-int-to-ptr)
}

static bool holds_this_code(const struct dl_phdr_info *object) {
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const segment *part = &object->dlpi_phdr[i];
    uintptr_t offset = (uintptr_t)holds_this_code - (uintptr_t)start_of(object, part);
    if (part->p_type == PT_LOAD && offset < part->p_memsz) return true;
  }
  return false;
}

static bool holds_build_id(const char *notes, size_t length) {
  static const struct {
    uint32_t type;
    char owner[4];
  } mark = {NT_GNU_BUILD_ID, "GNU"};
  return memmem(notes, length, &mark, sizeof mark) != NULL;
}

/* The linker's own hash of the object, or else its code and constants. */
static int identify_object(struct dl_phdr_info *object, size_t size, void *hash) {
  (void)size;
  if (!holds_this_code(object)) return 0;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const segment *part = &object->dlpi_phdr[i];
    if (part->p_type != PT_NOTE || !holds_build_id(start_of(object, part), part->p_filesz))
      continue;
    es_sha256_add(hash, start_of(object, part), part->p_filesz);
    return 1;
  }
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const segment *part = &object->dlpi_phdr[i];
    if (part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R)
      es_sha256_add(hash, start_of(object, part), part->p_filesz);
  }
  return 1;
}

void es_identify_library(es_sha256 *hash) {
  es_sha256_add_string(hash, es_version());
  dl_iterate_phdr(identify_object, hash);
}
