# find_package(muslin) gives the targets muslin::muslin and muslin::io. It needs no other package.
# Reached through the link /lib, an installation in /usr would take / for its prefix.
get_filename_component(_muslin_targets "${CMAKE_CURRENT_LIST_DIR}/muslin-targets.cmake" REALPATH)
include("${_muslin_targets}")
unset(_muslin_targets)
