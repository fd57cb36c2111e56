# CTest reads this after it has discovered the tests.
foreach(test IN LISTS solver_test_names worlds_test_names memory_test_names fields_test_names machines_test_names
                      springs_test_names)
  set(labels quick)
  if(test MATCHES "^Full(Cuda)?/")
    set(labels full)
  endif()
  if(test MATCHES "^(Quick|Full)Cuda/")
    list(APPEND labels cuda)
  endif()
  set_tests_properties("${test}" PROPERTIES LABELS "${labels}")
endforeach()
