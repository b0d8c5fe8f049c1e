#!/usr/bin/env bash
# usage: planted_faults.sh OPS_TEST KIND:OPERATOR...
# Wakes each fault of PlantFaults.cmake in turn, and fails unless a Grid test of its operator does.
set -uo pipefail
ops_test=$1
shift

missed=0
for fault in "$@"; do
  kind=${fault%:*} operator=${fault#*:}
  output=$(FOOTHILL_PLANT=$kind "$ops_test" --gtest_filter="Grid/$operator.*" --gtest_fail_fast 2>&1)
  # A sanitizer may end the process, but only once a test is running.
  if [[ $? == 0 || $output != *"[ RUN      ]"* ]]; then
    echo "The Grid tests of $operator do not notice the fault in $kind" >&2
    missed=1
  fi
done
((missed == 0)) && echo "All $# faults were noticed"
