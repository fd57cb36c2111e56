# A project of its own, which uses an installed Muslin.
cmake_minimum_required(VERSION 3.22)
project(hanger LANGUAGES C)

find_package(muslin 0.2 REQUIRED)

add_executable(hanger hanger.c)
target_link_libraries(hanger PRIVATE muslin::muslin)

if(TARGET muslin::io)
  add_executable(play play.c)
  target_link_libraries(play PRIVATE muslin::io)
endif()
