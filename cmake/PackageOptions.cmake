# CPack reads this once for each generator. The .deb depends on Debian's libraries, which lack the CUDA runtime.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_CUSTOM_INSTALL_VARIABLES MUSLIN_BUNDLE=CUDA)
endif()
