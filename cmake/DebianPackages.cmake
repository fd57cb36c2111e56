# Sets `debian_packages` to the libraries that the scripts install for the library and the command.
file(READ ${PROJECT_SOURCE_DIR}/tools/scripts/common.sh script)
string(REGEX MATCH "\nbuild_packages=\\([^)]*" listed "${script}")
string(REGEX MATCHALL "[^ \n]+-dev" debian_packages "${listed}")
list(FILTER debian_packages EXCLUDE REGEX "gtest|gmock|benchmark|tinyobjloader")

# pip cannot install them, so its users get the line that does.
if(SKBUILD AND EXISTS /etc/debian_version)
  set(missing "")
  foreach(package IN LISTS debian_packages)
    execute_process(COMMAND dpkg-query --show "--showformat= \${db:Status-Status}" ${package}
                    OUTPUT_VARIABLE status ERROR_QUIET)
    if(NOT status MATCHES " installed")
      string(APPEND missing " ${package}")
    endif()
  endforeach()
  if(missing)
    message(NOTICE "\nIf the build stops for want of a library, run:\n\n  sudo apt-get install${missing}\n")
  endif()
endif()
