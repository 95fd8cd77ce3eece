/* Reading compile_commands.json. */
#ifndef EVERYSHAPE_DATABASE_H
#define EVERYSHAPE_DATABASE_H

#include "cli.h"
#include "paths.h"

typedef POOL_LIST(es_project_file) file_list;

/* database.c */
/* Whether its name says that it is C, and no header. */
bool is_c_file(const char *path);
/* Appends the C files of the database that -p names, with paths and flags that work from here. A
 * file comes once for each different list of flags. False after a message. */
bool read_database(const arguments *args, pool *memory, file_list *files);

/* command.c */
/* Appends the words of a shell's command, in which nothing is expanded. False if a quote is open.
 */
bool split_command(pool *memory, const char *command, word_list *words);

/* Remembers which flags clang knows. */
typedef struct {
  pool *memory;
  es_strings given; /* The flags of our own command line. */
  word_list known, unknown;
} flag_filter;

/* Whether a compiler's command reads a file with the name of C as C. */
bool compiles_c(es_strings command);
/* Those flags of a compiler's command, run in `folder`, that bear on what the C means. */
word_list flags_of_command(flag_filter *filter, es_strings command, const char *folder);

#endif
