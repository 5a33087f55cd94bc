add_subdirectory(core/support)
add_subdirectory(core/math)
add_subdirectory(core/lattice)
add_subdirectory(trapdoor)
add_subdirectory(signature)
add_subdirectory(pke)
if(POSTERN_NTL)
  add_subdirectory(ntl)
endif()

add_library(postern_postern INTERFACE)
add_library(postern::postern ALIAS postern_postern)
target_include_directories(postern_postern INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(postern_postern INTERFACE postern::signature postern::pke)

if(POSTERN_BUILD_COMMAND)
  add_subdirectory(cli)
endif()
