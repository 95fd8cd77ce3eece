#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

extern char **environ;

/* With `group` 0 it leads a process group of its own. 0 if it cannot be started. */
static pid_t spawn(const char *const *command, int channel, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  pid_t child = 0;
  if (posix_spawn_file_actions_init(&actions) != 0) return 0;
  if (posix_spawnattr_init(&attributes) == 0) {
    if (posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) != 0 ||
        posix_spawnattr_setpgroup(&attributes, group) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) != 0 ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) != 0 ||
        posix_spawnp(&child, command[0], &actions, &attributes, (char *const *)command, environ) !=
            0)
      child = 0;
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&actions);
  return child;
}

typedef struct {
  pid_t id; /* 0 if it did not start. */
  int channel;
} process;

static process start(const char *const *command, pid_t group) {
  /* A socket, unlike a pipe, can be written without the risk of SIGPIPE. */
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return (process){0};
  pid_t child = spawn(command, ends[1], group);
  close(ends[1]);
  if (!child) close(ends[0]);
  return (process){child, ends[0]};
}

static void stop(process p) {
  if (!p.id) return;
  kill(-p.id, SIGKILL);
  kill(p.id, SIGKILL);
  close(p.channel);
  while (waitpid(p.id, NULL, 0) < 0 && errno == EINTR) {
  }
}

typedef struct {
  pid_t child;
  double deadline, processor_seconds;
  double used, busy_at; /* Its processor time, and when that was last seen to grow. */
} allowance;

static double seconds_left(allowance *allowed) {
  clockid_t clock = 0;
  struct timespec time = {0};
  if (clock_getcpuclockid(allowed->child, &clock) == 0) clock_gettime(clock, &time);
  double now = es_now(), used = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
  if (used > allowed->used) allowed->busy_at = now;
  allowed->used = used;
  return fmin(allowed->deadline - now,
              allowed->processor_seconds - fmax(used, now - allowed->busy_at));
}

static bool converse(int channel, const es_text *input, es_text *output, allowance allowed) {
  size_t sent = 0;
  for (double left; (left = seconds_left(&allowed)) > 0 && output->length < ES_MAX_FORMULA_BYTES;) {
    if (sent == input->length) shutdown(channel, SHUT_WR);
    struct pollfd wanted = {channel, (short)(POLLIN | (sent < input->length ? POLLOUT : 0)), 0};
    if (poll(&wanted, 1, (int)(fmin(left, 0.1) * 1000) + 1) < 0 && errno != EINTR) return false;
    if (wanted.revents & POLLOUT) {
      ssize_t count =
          send(channel, input->bytes + sent, input->length - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
      if (count > 0) sent += (size_t)count;
    }
    if (wanted.revents & ~POLLOUT) {
      char block[4096];
      ssize_t count = read(channel, block, sizeof block);
      if (count <= 0) return count == 0 && sent == input->length;
      es_text_add_bytes(output, block, (size_t)count);
    }
  }
  return false;
}

bool es_run_program_within(const char *const *command, const es_text *input, es_text *output,
                           double deadline, double processor_seconds) {
  /* The group holds whatever the program starts. Its leader ends it if this process dies first. */
  static const char *const watch[] = {"/bin/sh", "-c", "read -r line; kill -s KILL -- -$$", NULL};
  process leader = start(watch, 0), child = start(command, leader.id);
  bool finished =
      child.id && converse(child.channel, input, output,
                           (allowance){child.id, deadline, processor_seconds, 0, es_now()});
  stop(leader);
  stop(child);
  return finished;
}

bool es_run_program(const char *const *command, const es_text *input, es_text *output,
                    double deadline) {
  return es_run_program_within(command, input, output, deadline, INFINITY);
}
