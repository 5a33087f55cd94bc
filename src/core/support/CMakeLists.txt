postern_module(support SOURCES
  buffer.cpp
  error.cpp
  fork.cpp
  hash.cpp
  parallel.cpp)

find_package(OpenSSL 3 REQUIRED GLOBAL COMPONENTS Crypto)
find_package(Threads REQUIRED GLOBAL)
target_link_libraries(postern_support PRIVATE OpenSSL::Crypto Threads::Threads)

if(POSTERN_OPENMP)
  find_package(OpenMP GLOBAL COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(postern_support PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()
