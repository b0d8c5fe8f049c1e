#!/usr/bin/env bash
# usage: toolkit.sh CMAKE BUILD CC CXX
# Installs the toolkit, moves it, and uses it as other projects do.
set -euo pipefail
cmake=$1 build=$2 cc=$3 cxx=$4
here=$(cd "$(dirname "$0")" && pwd)
work=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$work"

"$cmake" --install "$build" --prefix "$work/first" >/dev/null
root="$work/moved toolkit"
mv first "$root"

cuda=$root/lib64/libfoothill_cuda.so
if [[ -f $cuda ]]; then
  echo "The CUDA back end exports only its version and its entry"
  test "$(nm -D --defined-only --format=just-symbols "$cuda" | xargs)" = \
    "FoothillCudaVersion FoothillOpenCuda"
fi

echo "The libraries that programs link export what the headers declare, and nothing else"
nm -D --defined-only "$root"/lib64/lib{ascendcl,nnopbase,opapi,acl_op_compiler,hccl}.so |
  awk 'NF == 3 { print $3 }' | grep -vxE 'Foothill(Refuse|NoteTorchNpu)' | sort -u >exported
# In the preprocessed text of our headers, a name before a list of parameters is that of a function.
find "$root/include" -name '*.h' -printf '#include "%p"\n' | "$cc" -E -I"$root/include" - |
  awk -v ours="$root/include" '/^# [0-9]/ { kept = index($0, ours); next } kept' | tr '\n' ' ' |
  sed 's/static inline[^{]*{[^}]*}[^}]*}//' |  # HcclCommConfigInit
  grep -oP '\b\w+(?= *\((?! *\*))' | grep -vxE '__attribute__|visibility' | sort -u >declared
diff declared exported

echo "They need only each other, the compiler's own libraries and Gloo, and find each other"
for library in "$root"/lib64/*.so; do
  readelf -d "$library" >dynamic
  grep -qF "soname: [$(basename "$library")]" dynamic
  grep -qF 'path: [$ORIGIN]' dynamic
  [[ $library == */libfoothill_gloo.so ]] && sed -i '/libgloo\.so/d' dynamic
  sed -n 's/.*Shared library: \[\(.*\)\]/\1/p' dynamic |
    { ! grep -vE '^(lib(ascendcl|nnopbase|c|m|dl|rt|pthread|stdc\+\+|gcc_s|g?omp)\.so|ld-)'; }
done

echo "Each opens with dlopen, and all share one runtime"
"$cc" "$here/open_library.c" -o open_library -ldl
for name in ascendcl nnopbase opapi acl_op_compiler acl_tdt_channel ascend_hal ge_runner graph hccl \
  hcomm; do
  ./open_library "$root/lib64/lib$name.so" "$root/lib64/libopapi.so"
done

echo "set_env.sh finds its toolkit through a link, and otherwise fails and changes nothing"
root_after() { ASCEND_HOME_PATH=before "$1" -c '. "$0"; echo "$? $ASCEND_HOME_PATH"' "$2"; }
ln -s "$root/set_env.sh" link.sh
cp link.sh copy.sh
test "$(root_after bash ./link.sh)" = "0 $root"
test "$(root_after bash ./copy.sh 2>message)" = "1 before"
grep -q 'cannot find its toolkit' message
if command -v dash >/dev/null; then
  test "$(root_after dash "$root/set_env.sh" 2>message)" = "1 before"
  grep -q 'expected bash or zsh' message
fi

echo "A program builds and runs with the variables of set_env.sh"
source "$root/set_env.sh"
test "$ASCEND_HOME_PATH" = "$root"
test "$ASCEND_TOOLKIT_HOME" = "$root"
test -d "$ASCEND_OPP_PATH"
test "$TASK_QUEUE_ENABLE" = 0
test -f "${PYTHONPATH%%:*}/sitecustomize.py"
grep -qx version=9.1.0 "$ASCEND_HOME_PATH/ascend_toolkit_install.info"
test -d "$ASCEND_HOME_PATH/compiler"
test -f "$DDK_PATH/acllib/include/acl/acl.h"
"$cxx" "$here/../../examples/five_operators.cc" -o example -I"$DDK_PATH/runtime/include" \
  -L"$NPU_HOST_LIB" -lascendcl -lnnopbase -lopapi -lacl_op_compiler
./example | grep 'Back end cpu'

echo "Build scripts find the chip's name, the headers in level2 and the driver's library"
chip() { npu-smi info | awk 'NR == 7 { print $3 }'; }
test "$(chip)" = 910B3
test "$(FOOTHILL_SOC_NAME=Ascend310P3 chip)" = 310P3
test "$(FOOTHILL_DEVICES=3 npu-smi info | grep -c 910B3)" = 3
FOOTHILL_DEVICES=many npu-smi info 2>message && false
grep -q 'FOOTHILL_DEVICES' message
npu-smi set 2>message && false
grep -q 'only command' message
diff <(cd "$root/include/aclnnop" && ls ./*.h) <(cd "$root/include/aclnnop/level2" && ls ./*.h)
printf '#include "aclnnop/level2/aclnn_logit.h"\nauto* function = aclnnLogit;\n' |
  "$cxx" -fsyntax-only -I"$root/include" -xc++ -
mkdir client
printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(client NONE)' \
  'find_library(HAL libascend_hal.so /nowhere REQUIRED)' >client/CMakeLists.txt
"$cmake" -S client -B client/build >/dev/null
grep -qF "$root/lib64/libascend_hal.so" client/build/CMakeCache.txt

if [[ -f $cuda ]]; then
  echo "On request it runs on a GPU, or else says why it cannot"
  FOOTHILL_BACKEND=cuda ./example >output 2>&1 || true
  grep -E 'Back end cuda|no CUDA driver|CUDA error' output
fi
