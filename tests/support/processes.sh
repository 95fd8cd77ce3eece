# For scripts that watch a child, which has written its process id into "$work/id".

wait_until() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.1
  done
  echo "never true: $*"
  exit 1
}

has_ended() { ! grep -qs '^State:.*[RS] ' "/proc/$(cat "$work/id")/status"; }
