# The first Python that has the validator. A virtual environment may hide the system's.
foreach(python IN ITEMS python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import jsonschema" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    add_test(NAME scene_schema
             COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py $<TARGET_FILE:muslin_command>)
    set_tests_properties(scene_schema PROPERTIES LABELS quick TIMEOUT 300)
    return()
  endif()
endforeach()
message(WARNING "No Python has jsonschema (Debian: python3-jsonschema), so the scene schema is not tested")
