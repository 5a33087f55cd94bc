function(postern_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
endfunction()

function(postern_library_options target)
  # Seeded output is the same on every CPU only if the compiler fuses and reorders nothing.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                           $<$<BOOL:${POSTERN_WERROR}>:-Werror>)
  # A kernel's file includes itself once for each instruction set, which rules out unity builds.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  postern_warnings(${target})
endfunction()

# postern_headers(NAME SCOPE) gives the target postern_NAME this folder's include/, and the name that
# it has once installed.
function(postern_headers name scope)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/include)
  target_include_directories(postern_${name} ${scope} $<BUILD_INTERFACE:${folder}>)
  set_target_properties(postern_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY POSTERN_HEADER_FOLDERS ${folder})
endfunction()

# postern_module(NAME SOURCES ... USES ...) makes postern::NAME, which sees its own headers and
# those of the modules it uses, so that an include pointing up the layers does not compile.
# A module wraps a header-only dependency in BUILD_INTERFACE, so that its users need not have it.
function(postern_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES")
  set(target postern_${name})
  add_library(${target} STATIC ${module_SOURCES})
  add_library(postern::${name} ALIAS ${target})
  list(TRANSFORM module_USES PREPEND postern::)
  target_link_libraries(${target} PUBLIC ${module_USES})
  postern_headers(${name} PUBLIC)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_features(${target} PUBLIC cxx_std_20)
  postern_library_options(${target})
  set_property(GLOBAL APPEND PROPERTY POSTERN_MODULES ${target})
endfunction()
