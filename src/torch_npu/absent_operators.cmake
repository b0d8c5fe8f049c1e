# Writes OUTPUT, which names the operators of operators.txt that LIBRARY does not define.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/operators.txt" names REGEX "^acl")
execute_process(COMMAND "${NM}" --dynamic --defined-only "${LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "acl[A-Za-z0-9]+" symbols "${symbols}")
list(REMOVE_ITEM names ${symbols})
list(TRANSFORM names REPLACE ".+" "FOOTHILL_ABSENT(\\0)\n")
list(JOIN names "" text)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${text}")
