/* What a header or a flag brings in can still overflow clang's stack. libclang recovers from that
 * only if the thread has a second stack for the signal, and its own threads have none. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cli.h"

enum { STACK_OF_CLANG = 8 << 20, SPARE_STACK = 64 << 10 };

void parse_on_own_threads(void) {
  struct rlimit stack;
  if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur >= STACK_OF_CLANG)
    setenv("LIBCLANG_NOTHREADS", "1", 0);
}

void keep_spare_stack(void) {
  static _Thread_local char spare[SPARE_STACK];
  stack_t present;
  if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
}
