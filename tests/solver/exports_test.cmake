# Fails unless LIBRARY exports exactly the functions that HEADER declares.
execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARY} OUTPUT_VARIABLE table
                COMMAND_ERROR_IS_FATAL ANY)
# Symbol versions are listed too, by themselves and after each name.
string(REGEX REPLACE "muslin_(io_)?[0-9.]+[^ ]* A [^\n]*" "" table "${table}")
string(REGEX REPLACE "[ @][^\n]*" "" table "${table}")
string(REGEX MATCHALL "[^\n]+" exported "${table}")

file(READ ${HEADER} header)
string(REGEX MATCHALL "\nMUSLIN_API [^(]*" declared "${header}")
list(TRANSFORM declared REPLACE "^.*[ *\n]" "")

set(undeclared ${exported})
list(REMOVE_ITEM undeclared ${declared})
set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
list(FILTER exported EXCLUDE REGEX "^muslin_")
if(undeclared OR missing OR exported OR NOT declared)
  message(FATAL_ERROR "Not in the header: ${undeclared}\nNot exported: ${missing}\nWithout the prefix: ${exported}")
endif()
