# Puts the whole package in python/postern under the build folder, which tests import from there.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

set(POSTERN_PYTHON_NOTICES "" CACHE STRING "Licence files of the libraries that a wheel bundles")
set(package ${PROJECT_BINARY_DIR}/python/postern)

foreach(lines IN ITEMS scheme_includes scheme_objects)
  get_directory_property(${lines} DIRECTORY ${PROJECT_SOURCE_DIR}/src/pke DEFINITION ${lines})
endforeach()
configure_file(native/built_in_names.cpp.in built_in_names.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/built_in_names.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/native)

nanobind_add_module(postern_native NB_DOMAIN postern NB_SUPPRESS_WARNINGS PROTECT_STACK NOMINSIZE
  ${CMAKE_CURRENT_BINARY_DIR}/built_in_names.cpp
  native/arrays.cpp
  native/encryption.cpp
  native/files.cpp
  native/gadgets.cpp
  native/interpreter.cpp
  native/kit.cpp
  native/labels.cpp
  native/matrices.cpp
  native/module.cpp
  native/operators.cpp
  native/parameters.cpp
  native/randomness.cpp
  native/rings.cpp
  native/samplers.cpp
  native/schemes.cpp
  native/signatures.cpp
  native/sweeps.cpp
  native/trapdoors.cpp
  native/values.cpp)
set_target_properties(postern_native PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
# Most of a file's time goes to the templates that all of them share.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(postern_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
endif()
target_link_libraries(postern_native PRIVATE postern::postern)
# The library does the heavy work; optimising the bindings harder only slows their build.
target_compile_options(postern_native PRIVATE $<$<CONFIG:Release>:-O1> -ffp-contract=off
                                              $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
postern_warnings(postern_native)
if(NOT APPLE)  # Another extension may have its own copy of postern.
  target_link_options(postern_native PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The module is read on its own, without what the package adds to its classes.
nanobind_add_stub(postern_stub MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package}
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt INCLUDE_PRIVATE
                  DEPENDS postern_native)

file(GLOB sources CONFIGURE_DEPENDS postern/*.py postern/py.typed)
set(copies "")
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${package}/${name} DEPENDS ${source} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy ${source} ${package}/${name})
  list(APPEND copies ${package}/${name})
endforeach()
add_custom_command(OUTPUT ${package}/bin/postern DEPENDS postern_cli VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:postern_cli> ${package}/bin/postern)
add_custom_target(postern_python ALL DEPENDS ${copies} ${package}/bin/postern)
add_dependencies(postern_python postern_stub)

# Only pip asks for this component.
set(component COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS postern_native DESTINATION postern ${component})
install(TARGETS postern_cli DESTINATION postern/bin ${component})
install(FILES ${sources} ${package}/_native.pyi DESTINATION postern ${component})
foreach(notice IN LISTS POSTERN_PYTHON_NOTICES)
  cmake_path(GET notice PARENT_PATH folder)
  cmake_path(GET folder FILENAME library)
  install(FILES ${notice} DESTINATION postern/notices RENAME ${library}.txt ${component})
endforeach()
