# One header, which is installed even if NTL is not here, since the user's machine may have it.
add_library(postern_ntl INTERFACE)
postern_headers(ntl INTERFACE)
target_link_libraries(postern_ntl INTERFACE postern::postern $<INSTALL_INTERFACE:postern::libntl>)

if(NOT POSTERN_NTL)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/postern-find-ntl.cmake)
if(TARGET postern::libntl)
  target_link_libraries(postern_ntl INTERFACE $<BUILD_INTERFACE:postern::libntl>)
  add_library(postern::ntl ALIAS postern_ntl)
else()
  message(STATUS "NTL was not found, so postern::ntl is left out")
endif()
