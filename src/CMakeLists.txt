add_subdirectory(core/support)
add_subdirectory(core/math)
add_subdirectory(core/lattice)
add_subdirectory(sweep)
add_subdirectory(trapdoor)
add_subdirectory(signature)
add_subdirectory(pke)
add_subdirectory(crypto_sign)
add_subdirectory(ntl)

# Above core/, only the batched samplers may see how a matrix is stored.
file(GLOB_RECURSE closed CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.hpp)
list(FILTER closed EXCLUDE REGEX "^(core|trapdoor/gadget|trapdoor/perturbation)/")
set(check ${PROJECT_SOURCE_DIR}/cmake/closed-storage.cmake)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/closed-storage.stamp)
add_custom_command(OUTPUT ${stamp} DEPENDS ${check} ${closed}
  COMMAND ${CMAKE_COMMAND} "-Dfiles=${closed}" -P ${check}
  COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Checking that storage is closed" VERBATIM)
add_custom_target(postern_closed_storage DEPENDS ${stamp})
add_dependencies(postern_trapdoor postern_closed_storage)

add_library(postern_postern INTERFACE)
add_library(postern::postern ALIAS postern_postern)
postern_headers(postern INTERFACE)
target_link_libraries(postern_postern INTERFACE postern::signature postern::pke postern::sweep)

if(POSTERN_BUILD_COMMAND OR POSTERN_BUILD_PYTHON)
  add_subdirectory(cli)
endif()
if(POSTERN_BUILD_PYTHON)
  add_subdirectory(bindings/python)
endif()
