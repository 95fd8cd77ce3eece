# Completion of everyshape for bash. It does not need the package bash-completion.

_everyshape_options() {
  local reading='--function --shape --assume --writes --contracts --language -p -D -I -U'
  local limits='--timeout --no-z3'
  case $1 in
    check) echo "$reading $limits --format --checks --strict --repro --dump-smt --allow-unknown" \
                '--no-advice -j --at --dim' ;;
    shapes) echo "$limits --format -o --dim --assume" ;;
    bounds) echo "$reading $limits --format --line --iteration" ;;
    deps) echo "$reading $limits --format" ;;
    opt) echo "$reading $limits -o --fast-math --target --explain" ;;
    ir) echo "$reading" ;;
    prove) echo "$limits --format --assume --batch --dump-smt" ;;
    simplify) echo '--timeout --format --assume' ;;
  esac
}

# Adds what `compgen` gives for these arguments, a line each.
_everyshape_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

_everyshape_offer_files() {
  compopt -o filenames 2> /dev/null
  _everyshape_offer "$@"
}

_everyshape() {
  local command=${COMP_WORDS[1]} word=$2 before=$3 listed endings ending
  # Bash splits --format=json into three words.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _everyshape_offer -W 'check shapes bounds deps opt ir prove simplify --help --version' \
      -- "$word"
    return
  fi
  case $command:$before in
    check:--format) _everyshape_offer -W 'text json sarif' -- "$word" ;;
    deps:--format) _everyshape_offer -W 'text json dot' -- "$word" ;;
    *:--format) _everyshape_offer -W 'text json' -- "$word" ;;
    *:--language) _everyshape_offer -W 'c te onnx' -- "$word" ;;
    *:--target) _everyshape_offer -W 'native sse2 avx2 avx512 neon' -- "$word" ;;
    *:--checks)
      listed=${word%"${word##*,}"}
      _everyshape_offer -P "$listed" -W 'out-of-bounds div-by-zero assert race uninit unwritten
        overflow malformed shape signature broadcast release fixed-axis' -- "${word##*,}"
      ;;
    *:-p | *:-I | *:--dump-smt) _everyshape_offer_files -d -- "$word" ;;
    *:-o | *:--repro | *:--contracts | *:--batch) _everyshape_offer_files -f -- "$word" ;;
    *:--function | *:--shape | *:--assume | *:--writes | *:--timeout | *:--line) ;;
    *:--at | *:--dim | *:-j | *:-D | *:-U) ;;
    *)
      if [[ $word == -* ]]; then
        _everyshape_offer -W "$(_everyshape_options "$command") --help" -- "$word"
        return
      fi
      case $command in
        prove | simplify) return ;;
        check) endings=('[cChH]' '[tT][eE]' '[oO][nN][nN][xX]') ;;
        shapes) endings=('[oO][nN][nN][xX]') ;;
        *) endings=('[cChH]' '[tT][eE]') ;;
      esac
      _everyshape_offer_files -d -- "$word"
      for ending in "${endings[@]}"; do _everyshape_offer -f -X "!*.$ending" -- "$word"; done
      ;;
  esac
}

complete -F _everyshape everyshape
