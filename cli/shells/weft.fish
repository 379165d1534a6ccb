# Completion of weft for fish. `weft complete` knows the commands.

function __weft_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    if test "$words[2]" = exec; and set -l dashes (contains -i -- -- $words)
        set -e words[1..$dashes]
        complete -C (string join -- ' ' (string escape -- $words) "$typed")
        return
    end

    set -l lines ($words[1] complete -- $words[2..] "$typed" 2>/dev/null)
    string replace -- ' ' \t $lines[2..]
    switch "$lines[1]"
        case files
            complete -C "__weft_no_such_command $typed"
        case folders
            complete -C "__weft_no_such_command $typed" | string match -- '*/'
    end
end

complete -c weft -f -a '(__weft_complete)'
