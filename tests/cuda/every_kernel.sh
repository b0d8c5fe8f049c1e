#!/usr/bin/env bash
# usage: every_kernel.sh LIBRARY LOG...
# Fails unless each kernel of the emulated library is in one of the emulator's logs.
set -euo pipefail
library=$1
shift

# A kernel is a function whose last parameter is a Guard, by value. Its mangled name ends with that.
kernels=$(nm --defined-only "$library" | grep -E '^\w+ [tTW] _Z\w+5GuardE$' | c++filt |
  sed -E 's/foothill::(cuda|math)::|\(anonymous namespace\):://g' | grep -v 'cudaLaunchKernelEx<')

if grep -vFf <(cat "$@") <<<"$kernels"; then
  echo "No test launches these kernels; expected a test named Grid* in tests/ops" >&2
  exit 1
fi
if grep -vFf <(cut -d ' ' -f 1 <<<"$kernels") "$@"; then
  echo "These were launched, but do not look like kernels; expected a Guard as the last parameter" >&2
  exit 1
fi
echo "All $(wc -l <<<"$kernels") kernels were launched"
