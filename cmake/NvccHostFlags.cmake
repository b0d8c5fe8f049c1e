# nvcc gives its host compiler only the flags that it is told to. Sets `result` to those that make
# the host code of a .cu file agree with the project's: the definitions, the flags that change the
# ABI, and no contraction. `flags` is a command line, and `options` and `definitions` are lists.
function(foothill_nvcc_host_flags result flags options definitions)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(TRANSFORM definitions PREPEND -D)
  list(FILTER definitions EXCLUDE REGEX "\\$<")
  string(REGEX REPLACE "(^|;)(-[DU]);" "\\1\\2" all "${flags};${options};${definitions}")
  set(kept -Xcompiler=-ffp-contract=off)
  foreach(flag IN LISTS all)
    string(REGEX REPLACE "^-Wp,(-[DU][^,]*)$" "\\1" flag "${flag}")
    if(flag MATCHES "^-[DU]")
      # nvcc would split the value at a comma.
      string(REPLACE "," "\\," flag "${flag}")
      list(APPEND kept "${flag}")
    elseif(flag MATCHES "^-(stdlib=|fabi-|fpack-struct|fshort-|f(un)?signed-char|mabi=)")
      list(APPEND kept "-Xcompiler=${flag}")
    endif()
  endforeach()
  set(${result} "${kept}" PARENT_SCOPE)
endfunction()
