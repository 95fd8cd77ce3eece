"""What each shell offers for the last word of a line, with the installed completion loaded."""

from pathlib import Path

from ways import run

# Completion needs a terminal. The shell in it writes its matches to the file `offered`.
ZSH = r"""
zmodload zsh/zpty
zpty inner zsh -f -i
zpty -w inner 'source ./setup.zsh'
zpty -r inner seen '*READY*'
zpty -w -n inner "$1"$'\t'
zpty -r inner seen '*DONE*'
zpty -d inner
"""
ZSH_SETUP = r"""
fpath=($FOLDER $fpath)
autoload -U compinit && compinit -u -D
compadd() {
  local -a matches
  if [[ ${@[1,(i)(-|--)]} != *-[OAD]\ * ]]; then
    builtin compadd -O matches "$@"
    print -rl -- $matches >> offered
  fi
  builtin compadd "$@"
}
finish() { print DO''NE }
comppostfuncs=(finish)
print REA''DY
"""


def bash(prefix, line):
    script = """source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        function=$(complete -p everyshape | cut -d ' ' -f 3)
        "$function" everyshape "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf '%s\\n' "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/everyshape"
    return set(run("bash", "-c", script, completion, *line.split(" ")).split())


def fish(prefix, line):
    completion = prefix / "share/fish/vendor_completions.d/everyshape.fish"
    script = "source $argv[1]; complete --do-complete $argv[2]"
    printed = run("fish", "--no-config", "-c", script, completion, line, HOME=Path.cwd())
    return {row.split("\t")[0] for row in printed.splitlines()}


def zsh(prefix, line):
    Path("setup.zsh").write_text(ZSH_SETUP)
    Path("offered").write_text("")
    run("zsh", "-f", "-c", ZSH, "zsh", line, FOLDER=prefix / "share/zsh/site-functions")
    return set(Path("offered").read_text().split())
