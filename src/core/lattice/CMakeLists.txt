postern_module(lattice USES math SOURCES
  field.cpp
  files.cpp
  grid.cpp
  residues.cpp
  ring.cpp
  ring_multiplier.cpp
  sampling.cpp
  short_matrix.cpp
  short_multiplier.cpp
  slot_matrix.cpp)
