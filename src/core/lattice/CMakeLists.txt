postern_module(lattice USES math SOURCES
  automorphism.cpp
  blocks.cpp
  divider.cpp
  extension_field.cpp
  field.cpp
  files.cpp
  fixed_weight_tags.cpp
  grid.cpp
  hashing.cpp
  inverse.cpp
  long_coefficients.cpp
  low_coefficients.cpp
  multivariate_gaussian.cpp
  norms.cpp
  operators.cpp
  printing.cpp
  products/balanced_digits.cpp
  products/capped_matrix.cpp
  products/conjugate.cpp
  products/cut_product.cpp
  products/dense.cpp
  products/digit_multiplier.cpp
  products/panel_product.cpp
  products/prepared_matrix.cpp
  products/ring_multiplier.cpp
  products/short_multiplier.cpp
  products/slot_matrix.cpp
  products/tridiagonal.cpp
  residues.cpp
  ring.cpp
  sampling.cpp
  short_matrix.cpp
  slot_gaussian.cpp
  small_samples.cpp
  stored_struct.cpp
  switch_modulus.cpp
  tags.cpp
  tensor.cpp)

# No request suits both: Eigen 5 reads 3.4 as "below 3.5", and Eigen 3.4.0 refuses a range up to 5.
find_package(Eigen3 REQUIRED CONFIG GLOBAL)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "${Eigen3_DIR} has Eigen ${Eigen3_VERSION}; set Eigen3_DIR to 3.4 or later")
endif()
target_link_libraries(postern_lattice PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
