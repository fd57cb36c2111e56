# Fails if OBJECT offers the linker any code outside muslin::NAMESPACE; kernels/math/lanes.h says why. A
# template is safe, too, if that namespace or the set's own register type is among its arguments.
execute_process(COMMAND ${NM} --defined-only --extern-only --demangle ${OBJECT} OUTPUT_VARIABLE table
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT table MATCHES "muslin::${NAMESPACE}::run_step")
  message(FATAL_ERROR "${OBJECT} does not hold the step program")
endif()
string(REGEX REPLACE "[^\n]*(muslin::${NAMESPACE}::|xsimd::${NAMESPACE})[^\n]*\n" "" table "${table}")
if(table MATCHES " [TW] ")
  message(FATAL_ERROR "Code for ${NAMESPACE} could be shared with other callers:\n${table}")
endif()
