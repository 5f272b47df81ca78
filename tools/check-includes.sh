#!/bin/sh
# Checks that each folder includes only itself and what the architecture allows it. Above all, the gate
# shares no code with the passes, and the backend sees nothing of the evidence but the verified plan.
set -eu

status=0
while read -r folder allowed; do
    prefixes=$(echo "$folder/" $allowed | tr ' ' '|')
    if grep -rnE --include '*.[ch]' '^ *# *include *"' "$folder" | grep -vE "include *\"($prefixes)[^.]*(\.[ch])?\""; then
        echo "$folder may include only: $prefixes" >&2
        status=1
    fi
done <<'RULES'
base
frontend         base/ mir/
mir              base/
interp           base/ mir/ evidence/check/plan.h
rules            base/ mir/
passes           base/ mir/ rules/ evidence/record/
evidence/record  base/ mir/ rules/
evidence/check   base/ mir/ rules/ evidence/record/
evidence/audit   base/ mir/ rules/ evidence/record/ evidence/check/
backend-c        base/ mir/ evidence/check/plan
RULES

# The runtime is copied into one flat folder beside each program, and needs only libc.
if grep -rnE '^ *# *include *"[^"]*/' runtime; then
    echo "runtime may include only its own files" >&2
    status=1
fi
exit $status
