# Completion of nova for bash. Where nova offers nothing, bash offers files.
_nova() {
    mapfile -t COMPREPLY < <(command nova complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _nova nova
