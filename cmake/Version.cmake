# Sets MUSLIN_VERSION from the public header, the one place that states it.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../include/muslin/muslin.h version_lines REGEX "^#define MUSLIN_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." MUSLIN_VERSION)
