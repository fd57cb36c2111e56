# find_package(muslin) gives the target muslin::muslin. It needs no other package.
include("${CMAKE_CURRENT_LIST_DIR}/muslin-targets.cmake")
