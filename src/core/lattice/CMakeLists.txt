postern_module(lattice USES math SOURCES
  blocks.cpp
  dense.cpp
  digit_multiplier.cpp
  extension_field.cpp
  field.cpp
  files.cpp
  grid.cpp
  hashing.cpp
  inverse.cpp
  norms.cpp
  printing.cpp
  residues.cpp
  ring.cpp
  ring_multiplier.cpp
  sampling.cpp
  short_matrix.cpp
  short_multiplier.cpp
  slot_matrix.cpp
  tags.cpp)

find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
target_link_libraries(postern_lattice PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
