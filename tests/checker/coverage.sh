#!/bin/sh
# coverage.sh LEAST OBJECT...: demands that this percentage of the checker's branches was taken.
set -eu
least=$1
shift

gcov --branch-probabilities --branch-counts --stdout "$@" | awk -v least="$least" '
    /^ *-: *0:Source:/ { is_checker = /Source:(\.\/)?evidence\/check\// }
    is_checker && $1 == "branch" { all++; taken += $3 == "taken" && $4 > 0 }
    END {
        printf "branches: %d of %d are taken, %.1f%%\n", taken, all, all ? 100 * taken / all : 0
        exit !all || 100 * taken < least * all
    }'
