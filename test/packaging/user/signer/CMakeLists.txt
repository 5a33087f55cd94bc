# A library of the user's, which is shared if BUILD_SHARED_LIBS is on.
if(WAY STREQUAL "find_package")
  find_package(postern REQUIRED)
endif()

add_library(signer signer.cpp)
target_link_libraries(signer PRIVATE postern::postern)
