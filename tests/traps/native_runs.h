/* Makes each run of a trap in a process of its own, and reports how it ended. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* gcc fills locals with this byte, and the sanitizer is told to do so with allocations. */
enum { UNSET = 0xfe, MAX_BUFFERS = 8, THREADS = 2 };

const char *__asan_default_options(void) {
  return "symbolize=0:detect_leaks=0:allocator_may_return_null=1:malloc_fill_byte=254:"
         "detect_stack_use_after_return=1:redzone=1024";
}
const char *__tsan_default_options(void) { return "symbolize=0:halt_on_error=1:atexit_sleep_ms=0"; }
void __asan_poison_memory_region(const volatile void *, size_t) __attribute__((weak));

static struct {
  unsigned char *start;
  size_t bytes;
} trap_buffers[MAX_BUFFERS];
static int trap_buffer_count;

static void *trap_buffer(size_t bytes, int fill) {
  unsigned char *start = memset(malloc(bytes + !bytes), fill, bytes);
  if (!bytes && __asan_poison_memory_region) __asan_poison_memory_region(start, 1);
  trap_buffers[trap_buffer_count].start = start;
  trap_buffers[trap_buffer_count++].bytes = bytes;
  return start;
}

static int trap_finds_unset_byte(void) {
  for (int i = 0; i < trap_buffer_count; i++)
    if (memchr(trap_buffers[i].start, UNSET, trap_buffers[i].bytes)) return 1;
  return 0;
}

/* OpenMP on plain threads: the sanitizer cannot see how gcc's own library orders them. */
static _Thread_local int trap_thread, trap_team = 1;
static pthread_mutex_t trap_locks[3] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                        PTHREAD_MUTEX_INITIALIZER};
static pthread_barrier_t trap_barrier;
static void (*trap_region)(void *);

/* The sanitizer can miss two accesses at the same moment, so the second thread stays behind. */
static void trap_lag(void) {
  if (trap_thread) usleep(20000);
}

static void *trap_second_thread(void *data) {
  trap_thread = 1;
  trap_team = THREADS;
  trap_lag();
  trap_region(data);
  return NULL;
}

void GOMP_parallel(void (*region)(void *), void *data, unsigned threads, unsigned flags) {
  pthread_t second;
  (void)flags;
  if (threads == 1) return region(data);
  trap_region = region;
  trap_team = THREADS;
  pthread_barrier_init(&trap_barrier, NULL, THREADS);
  pthread_create(&second, NULL, trap_second_thread, data);
  region(data);
  pthread_join(second, NULL);
  trap_team = 1;
}

int omp_get_thread_num(void) { return trap_thread; }
int omp_get_num_threads(void) { return trap_team; }
void GOMP_barrier(void) {
  pthread_barrier_wait(&trap_barrier);
  trap_lag();
}
void GOMP_critical_start(void) { pthread_mutex_lock(&trap_locks[0]); }
void GOMP_critical_end(void) { pthread_mutex_unlock(&trap_locks[0]); }
void GOMP_atomic_start(void) { pthread_mutex_lock(&trap_locks[1]); }
void GOMP_atomic_end(void) { pthread_mutex_unlock(&trap_locks[1]); }
/* No trap has more than one name for a lock. */
void GOMP_critical_name_start(void **name) { (void)name, pthread_mutex_lock(&trap_locks[2]); }
void GOMP_critical_name_end(void **name) { (void)name, pthread_mutex_unlock(&trap_locks[2]); }

static void trap_run(void (*run)(void)) {
  int status = 0;
  if (fork() == 0) {
    alarm(60);
    run();
    if (trap_finds_unset_byte()) fputs("a buffer holds an unset byte\n", stderr);
    _exit(0);
  }
  wait(&status);
  fprintf(stderr, "end of run: status %d\n", status);
}
