function(postern_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
endfunction()

# postern_module(NAME SOURCES ... USES ...) makes postern::NAME, which sees its own headers and
# those of the modules it uses, so that an include pointing up the layers does not compile.
function(postern_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES")
  set(target postern_${name})
  add_library(${target} STATIC ${module_SOURCES})
  add_library(postern::${name} ALIAS ${target})
  list(TRANSFORM module_USES PREPEND postern::)
  target_link_libraries(${target} PUBLIC ${module_USES})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Seeded output is the same on every CPU only if the compiler fuses and reorders nothing.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                           $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  postern_warnings(${target})
endfunction()
