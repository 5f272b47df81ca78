#!/bin/sh
# Usage: man-page.sh NOVA DOCS_FOLDER. Prints the man page, with its lists made from the compiler's own help.
set -eu
nova=$1

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g"
}

# Each indented line of help is a term, which ends at a gap or where a word of prose starts, and its meaning.
entries() {
    grep -E "$1" | sed -E -e 's/^ +//' -e '/  /!s/(\.\.\.|FILE) ([a-z])/\1  \2/' | escape |
        sed -E -e 's/^/.TP\n\\fB/' -e 's/  +/\\fR\n\\\&/' -e '/\\fR/!s/$/\\fR/'
}

help=$("$nova" --help)
audit_help=$("$nova" audit --help)
while IFS= read -r line; do
    case $line in
    @COMMANDS@) printf '%s\n' "$help" | entries '^  nova' ;;
    @OPTIONS@) printf '%s\n' "$help" | entries '^  --' ;;
    @AUDIT@) printf '%s\n' "$audit_help" | entries '^  ' | sed -e '/^\.TP$/{N;/\n\\fB\\-/s/\\fB/\\fB    /}' ;;
    *@VERSION@*) printf '%s%s%s\n' "${line%@VERSION@*}" "$("$nova" --version)" "${line#*@VERSION@}" ;;
    *@DOCS@*) printf '.IR "%s/README.md" .\n' "$(printf '%s\n' "$2" | escape)" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$(dirname "$0")/nova.1.in"
