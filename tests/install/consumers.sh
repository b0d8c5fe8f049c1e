#!/usr/bin/env bash
# usage: consumers.sh BUILD [SOURCE [CMAKE_OPTION...]]
# Builds the example outside the checkout: against the unpacked and moved tarball in each way that a
# client may, or with add_subdirectory if the source is given.
set -euo pipefail
build=$1
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$work"
cp "$here/consumer/CMakeLists.txt" "$here/../../examples/five_operators.cc" .

with_cmake() {
  rm -rf out
  cmake -S . -B out "$@" >/dev/null
  cmake --build out >/dev/null
  out/example | grep 'Back end cpu'
}

if (($# > 1)); then
  with_cmake -DFOOTHILL_SOURCE="$2" "${@:3}"
  exit
fi

cpack --config "$build/CPackConfig.cmake" -B packed >/dev/null
tar -xf packed/foothill-*.tar.gz
root="$work/moved toolkit"
mv foothill-*/ "$root"
rm -r packed

echo "find_package"
with_cmake -DCMAKE_PREFIX_PATH="$root"

source "$root/set_env.sh"

echo "pkg-config"
eval "flags=($(pkg-config --cflags --libs foothill))"
c++ five_operators.cc -o example "${flags[@]}"
./example | grep 'Back end cpu'

echo "A script that knows only ASCEND_TOOLKIT_HOME"
c++ five_operators.cc -o example -I"$ASCEND_TOOLKIT_HOME/include" -L"$ASCEND_TOOLKIT_HOME/lib64" \
  -lascendcl -lnnopbase -lopapi
./example | grep 'Back end cpu'
