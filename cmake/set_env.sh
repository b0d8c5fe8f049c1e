# Source this from bash or zsh to build and run Ascend programs against the toolkit it lies in.
# Other shells do not tell a sourced file its own name.
foothill_root=$(readlink -f -- "${BASH_SOURCE:-${ZSH_VERSION:+$0}}") || foothill_root=
foothill_root=${foothill_root%/*}
case $foothill_root in *[:\;]*) foothill_root= ;; esac
if [ -z "$foothill_root" ] || [ ! -f "$foothill_root/lib64/libascendcl.so" ]; then
  echo "set_env.sh: cannot find its toolkit; expected bash or zsh, and this file in a toolkit" \
    "whose path has no colon or semicolon" >&2
  unset foothill_root
  return 1
fi
ASCEND_HOME_PATH=$foothill_root
unset foothill_root
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME="$ASCEND_HOME_PATH"
export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp"
export DDK_PATH="$ASCEND_HOME_PATH"
export NPU_HOST_LIB="$ASCEND_HOME_PATH/lib64"
export LD_LIBRARY_PATH="$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PATH="$ASCEND_HOME_PATH/bin:$PATH"
export CMAKE_PREFIX_PATH="$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
export CMAKE_LIBRARY_PATH="$ASCEND_HOME_PATH/lib64${CMAKE_LIBRARY_PATH:+:$CMAKE_LIBRARY_PATH}"
export PKG_CONFIG_PATH="$ASCEND_HOME_PATH/share/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
export PYTHONPATH="$ASCEND_HOME_PATH/python/site-packages${PYTHONPATH:+:$PYTHONPATH}"
export TASK_QUEUE_ENABLE="${TASK_QUEUE_ENABLE:-0}"
