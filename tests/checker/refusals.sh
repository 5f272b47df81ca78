#!/bin/sh
# refusals.sh FOLDER: switches off each refusal of the checker in turn, and demands that some test then fails.
# Only the tests that FOLDER/drawn lists for a refusal can notice, so only they are run.
set -eu
folder=$1
export GCOV_PREFIX="$folder/uncounted"

is_missed() {
    awk -v position="$1" '$1 == position { $1 = ""; print }' "$folder/drawn" | sort -ru | {
        while read -r program words; do
            # shellcheck disable=SC2086
            NOVA_REFUSAL_OFF=$1 "$folder/$program" $words </dev/null >/dev/null 2>&1 || exit 0
        done
        exit 1
    }
}

count=0
idle=0
for position in $(grep -aoE 'evidence/check/[a-z_/]+\.[ch]:[0-9]+:[0-9]+' "$folder/nova-tests" | sort -uV); do
    count=$((count + 1))
    if ! is_missed "$position"; then
        idle=$((idle + 1))
        grep -q "^$position " "$folder/drawn" && cause='no test fails without' || cause='no test draws'
        echo "${position%:*}: $cause this refusal" >&2
    fi
done
echo "refusals: $((count - idle)) of $count are needed by a test"
[ "$count" -gt 0 ] && [ "$idle" -eq 0 ]
