find_package(cereal REQUIRED)

# Every example is a test: it exits with 0 only if what it shows holds.
function(postern_example path)
  cmake_path(GET path STEM name)
  add_executable(example_${name} ${path}.cpp)
  target_link_libraries(example_${name} PRIVATE postern::postern ${ARGN})
  postern_warnings(example_${name})
  target_compile_options(example_${name} PRIVATE -O0)  # The library does the work.
  add_test(NAME example.${name} COMMAND example_${name})
  set_tests_properties(example.${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

postern_example(quick_start)
postern_example(offline_signing)
postern_example(toolkit_tour)
postern_example(toolkit_ibe)
postern_example(ibe_processes)
postern_example(key_exchange cereal::cereal)
postern_example(schemes/vector_commitment)
postern_example(reference_precision)
# The reference samplers are templates, so this example does the work itself.
set_source_files_properties(reference_precision.cpp PROPERTIES COMPILE_OPTIONS -O1)
postern_example(schemes/homomorphic_signature)
postern_example(schemes/conjunction_obfuscator)
postern_example(schemes/inner_product)
postern_example(schemes/revocable_ibe)
postern_example(schemes/standard_model_signature)
