#!/bin/sh
# Explains and runs an example, then forges a record of its evidence. The argument is the compiler.
set -eu
compiler=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")/scores.nova" "$scratch"
cd "$scratch"

nova() {
    echo "\$ nova $*"
    "$compiler" "$@"
}

printf '\n1. Build, and explain each decision.\n\n'
nova build scores.nova --explain-bounds-checks --explain-overflow-checks --explain-allocations

printf '\n2. Run the program.\n\n$ ./scores\n'
./scores

printf '\n3. Replay the gate on the stored evidence.\n\n'
nova verify scores.nova --evidence scores.evidence.tsv

printf '\n4. Forge a record: a check that was kept borrows the proof of one that was removed.\n\n'
awk -F '\t' -v OFS='\t' '
    NR == FNR { if ($7 == "bounds" && $8 == "removed" && !rule) { rule = $9; reason = $10; witness = $11 }; next }
    $7 == "bounds" && $8 == "kept" && !forged++ { $8 = "removed"; $9 = rule; $10 = reason; $11 = witness }
    { print }' scores.evidence.tsv scores.evidence.tsv >forged.tsv
diff scores.evidence.tsv forged.tsv | grep '^[<>]' | cut -f 2-
echo
status=0
nova verify scores.nova --evidence forged.tsv || status=$?
if [ "$status" != 1 ]; then
    echo "The gate should have refused the forged record." >&2
    exit 1
fi
printf '\nThe gate refused it, as it must. No C is written from evidence that it refuses.\n'
