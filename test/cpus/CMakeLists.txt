# checks/cpus.sh runs it on each CPU and compares what it prints.
add_executable(kernel_digest kernel_digest.cpp)
target_include_directories(kernel_digest PRIVATE ${PROJECT_SOURCE_DIR}/src/core/math)
target_link_libraries(kernel_digest PRIVATE postern::math)
target_compile_options(kernel_digest PRIVATE -O1)
postern_warnings(kernel_digest)
