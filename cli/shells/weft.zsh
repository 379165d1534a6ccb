#compdef weft
# Completion of weft for zsh. `weft complete` knows the commands.

local -i dashes=${words[(i)--]} before=$compstate[nmatches]
if [[ $words[2] == exec ]] && (( dashes < CURRENT )); then
  shift $dashes words
  (( CURRENT -= dashes ))
  _normal
  return
fi

local line text summary
local -a lines whole keys
lines=("${(@f)$(${~words[1]} complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
for line in "${(@)lines[2,-1]}"; do
  text=${line%% *} summary=${line#* }
  if [[ $text == *= ]]; then keys+=($text); else whole+=("${text//:/\\:}${summary:+:$summary}"); fi
done
_describe word whole
compadd -Q -S '' -a keys

compset -P '*='
case $lines[1] in
  files) _files ;;
  folders) _files -/ ;;
esac
(( compstate[nmatches] > before ))
