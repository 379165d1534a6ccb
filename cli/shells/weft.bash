# shellcheck shell=bash
# Completion of weft for bash, with bash-completion. `weft complete` knows the commands.

_weft() {
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword i line lines
  _init_completion -n =: || return

  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ ${COMP_WORDS[1]} == exec && ${COMP_WORDS[i]} == -- ]]; then
      PATH=$PATH:/usr/sbin:/sbin _command_offset $((i + 1))
      return
    fi
  done

  mapfile -t lines < <("${1/#\~/$HOME}" complete -- "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
  # Bash replaces only $2: what follows the last : or = of the word.
  local kept=${cur%"$2"}
  for line in "${lines[@]:1}"; do
    line=${line%% *}
    COMPREPLY+=("${line#"$kept"}")
  done
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
  [[ $kept != *= ]] || cur=$2
  case ${lines[0]-} in
    files) _filedir ;;
    folders) _filedir -d ;;
  esac
}

complete -F _weft weft
