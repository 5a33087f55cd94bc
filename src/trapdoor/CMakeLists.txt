postern_module(trapdoor USES lattice SOURCES
  chooser.cpp
  extension.cpp
  extension_check.cpp
  files.cpp
  gadget.cpp
  gadget_decoding.cpp
  gadget_digits.cpp
  gadget_kernels.cpp
  gadget_sampler.cpp
  inversion.cpp
  params.cpp
  perturbation_pool.cpp
  preimage_sampler.cpp
  public_matrix.cpp
  sample_pz.cpp
  security.cpp
  sizes.cpp
  slot_sampler.cpp
  trapdoor.cpp
  widths.cpp)

target_link_libraries(postern_trapdoor PRIVATE postern::kernel)
