postern_module(trapdoor USES lattice SOURCES
  attacks/lwe.cpp
  attacks/sis.cpp
  block_trapdoor.cpp
  capabilities.cpp
  chooser.cpp
  extension_check.cpp
  family_sampler.cpp
  files.cpp
  gadget/coset_digits.cpp
  gadget/decoding.cpp
  gadget/digits.cpp
  gadget/gadget.cpp
  gadget/preimages.cpp
  gadget/sampler.cpp
  gadget/sampler_kernels.cpp
  gadget/truncated.cpp
  gadget_params.cpp
  import.cpp
  inversion_check.cpp
  ntru/params.cpp
  ntru/sampler.cpp
  ntru/trapdoor.cpp
  params.cpp
  params_files.cpp
  perturbation/digit_mask.cpp
  perturbation/pool.cpp
  perturbation/sample_pz.cpp
  perturbation/sampler.cpp
  perturbation/slot_sampler.cpp
  preimage_sampler.cpp
  public_matrix.cpp
  sample_pre.cpp
  security.cpp
  short_basis.cpp
  sizes.cpp
  trapdoor.cpp
  widths.cpp)

target_link_libraries(postern_trapdoor PRIVATE postern::kernel)

target_sources(postern_trapdoor PRIVATE
  ntru/basis.cpp
  ntru/draw.cpp
  ntru/projection.cpp
  ntru/solve.cpp)
