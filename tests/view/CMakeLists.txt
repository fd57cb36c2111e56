# Surfaces, pictures, export and the viewer. Tests skip themselves without OpenUSD, ffmpeg, Xvfb or xdotool.
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)

add_executable(view_test surfaces_test.cpp render_test.cpp export_test.cpp viewer_test.cpp)
target_link_libraries(view_test PRIVATE muslin_io_objects muslin_export muslin_view TinyGLTF::TinyGLTF tinyobjloader::tinyobjloader
                      GTest::gtest_main)
target_compile_definitions(view_test PRIVATE MUSLIN_COMMAND="$<TARGET_FILE:muslin_command>"
                           MUSLIN_CHECK_USD="${CMAKE_CURRENT_SOURCE_DIR}/check_usd.py"
                           MUSLIN_RELEASED_RUN="${PROJECT_SOURCE_DIR}/tests/released/0.2.0/run"
                           MUSLIN_HAS_WINDOW=$<TARGET_EXISTS:muslin_window>)
add_dependencies(view_test muslin_command)
gtest_discover_tests(view_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS quick TIMEOUT 300)
