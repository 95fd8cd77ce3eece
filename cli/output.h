/* Output that is whole or absent, even after a full disk, a closed pipe or an interrupt. All of it
 * is for the main thread. */
#ifndef EVERYSHAPE_OUTPUT_H
#define EVERYSHAPE_OUTPUT_H

#include <signal.h>

#include "cli.h"

/* Comes before any other of these. */
void guard_output(void);
/* The signals that other threads must block. */
sigset_t interrupts(void);

/* These end the program, with a message, if standard output cannot be written. */
void print(const char *text);
/* For C or loop IR, which only a terminal gets with escapes. */
void print_code(es_ctx *cx, const char *text);
void flush_output(void);

/* These return STATUS_BAD_INPUT, after a message, if they cannot write. An old file then stays. */
exit_status write_file_with(const char *path, bool (*fill)(FILE *, const void *), const void *data);
exit_status write_file(const char *path, const char *text);
/* As FOLDER/NAME-NUMBER.smt2. It makes the folder. */
exit_status write_script(const char *folder, const char *name, size_t number, const char *script);

#endif
