#!/usr/bin/env bash
# usage: every_kernel.sh LIBRARY LOG...
# Fails unless each kernel of the emulated library is in one of the emulator's logs.
set -euo pipefail
library=$1
shift

# A kernel is a function whose one parameter is a struct of arguments, by value. An enumerator
# among its template arguments is printed as a cast, whose parentheses are dropped first.
kernels=$(nm --demangle --defined-only "$library" |
  sed -E 's/foothill::(cuda|math)::|\(anonymous namespace\):://g; s/\(([A-Za-z:]+)\)([0-9]+)/\1 \2/g' |
  grep -E '^\w+ t (void )?\w+(<[^()]*>)?\(\w+Arguments(<[^()]*>)?\)$')

if grep -vFf <(cat "$@") <<<"$kernels"; then
  echo "No test launches these kernels; expected a test named Grid* in tests/ops" >&2
  exit 1
fi
if grep -vFf <(cut -d ' ' -f 1 <<<"$kernels") "$@"; then
  echo "These were launched, but do not look like kernels; expected a parameter XArguments" >&2
  exit 1
fi
echo "All $(wc -l <<<"$kernels") kernels were launched"
