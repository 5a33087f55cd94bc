// Trapdoors of every family, and their preimages.
#include "sampler_options.hpp"

namespace postern::python {
namespace {

template <class Sampler>
ShortMatrix preimage(const Sampler& sampler, Target target, Rng& rng,
                     const std::optional<Poly<>>& tag, Held<Perturbation>* offline) {
  if (offline == nullptr)
    return tag ? sampler.sample_preimage(target, *tag, rng) : sampler.sample_preimage(target, rng);
  const Lease<Perturbation> perturbation = offline->lease();
  return tag ? sampler.sample_preimage(target, *tag, std::move(*perturbation), rng)
             : sampler.sample_preimage(target, std::move(*perturbation), rng);
}

template <class Sampler>
void def_sampling(nb::class_<Sampler>& cls) {
  cls.def_prop_ro("params", &Sampler::params)
      .def_prop_ro("stddev", &Sampler::stddev,
                   "The width of a preimage, or of an elliptic one's top.")
      .def_prop_ro("norm_bound", &Sampler::norm_bound, "B, which most columns of a preimage meet.")
      .def(
          "sample_preimage", preimage<Sampler>, "target"_a, rng_argument(), nb::kw_only(),
          "tag"_a = nb::none(), "perturbation"_a.none() = nb::none(), kWithoutGil,
          "A Gaussian x with A x = target, with one column for each of the target's. With a tag h, "
          "it is a preimage under the matrix of with_tag(h I).")
      .def("sample_perturbation", &Sampler::sample_perturbation, rng_argument(), kWithoutGil,
           "The half of one preimage that needs no target. No seed reproduces it.");
}

void bind_trapdoor(nb::module_& module) {
  nb::class_<UniformTarget>(module, "UniformTarget",
                            "A column that nobody chose, as an approximate trapdoor needs.")
      .def_static("hashed", UniformTarget::hashed, "params"_a, "xof"_a, kWithoutGil)
      .def_static("sample", UniformTarget::sample, "params"_a, rng_argument(), kWithoutGil)
      .def_prop_ro("matrix", &UniformTarget::matrix);

  nb::class_<PreimageSampler> sampler(module, "PreimageSampler", nb::dynamic_attr(),
                                      "A trapdoor's sampler, with widths and methods of its own.");
  def_sampling(sampler);
  sampler.def_prop_ro("bottom_stddev", &PreimageSampler::bottom_stddev)
      .def_prop_ro("precision", &PreimageSampler::precision)
      .def("sample_approximate", &PreimageSampler::sample_approximate, "target"_a, rng_argument(),
           kWithoutGil, "An x with A x near the target, where digits are dropped.");

  nb::class_<Trapdoor> cls(module, "Trapdoor", "The secret that samples short preimages under A.");
  def_sampling(cls);
  def_with_options<Trapdoor, PreimageSampler>(
      cls, "sampler", &Trapdoor::sampler,
      "For other widths, methods or precision. It costs a factorisation, so keep it.");
  cls.def_prop_ro("public_matrix", &Trapdoor::public_matrix, "A.")
      .def_prop_ro("is_dense", &Trapdoor::is_dense, "Whether W is held whole, and not as [T; I].")
      .def_prop_ro("cap", &Trapdoor::cap, "The public cap on its largest singular value.")
      .def_prop_ro("tag", &Trapdoor::tag, "The H of A W = H G.")
      .def("reveal", &Trapdoor::reveal, "The secret T of W = [T; I].")
      .def("reveal_whole", &Trapdoor::reveal_whole, kWithoutGil, "The secret W.")
      .def("with_tag", &Trapdoor::with_tag, "tag"_a, kWithoutGil,
           "The same T as a trapdoor for A + [0 | (tag - H) G].");
}

void bind_algorithms(nb::module_& module) {
  module
      .def(
          "generate_trapdoor",
          [](const TrapdoorParams& params, Rng& rng) {
            const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
            return std::pair(matrix, trapdoor);
          },
          "params"_a, rng_argument(), kWithoutGil,
          "TrapGen: a matrix to publish, and its trapdoor.")
      .def(
          "import_trapdoor",
          [](const TrapdoorParams& params, const Matrix<>& matrix, const ShortMatrix& trapdoor,
             std::optional<double> cap, const std::optional<Matrix<>>& tag) {
            return import_trapdoor(params, matrix, trapdoor, {cap, tag});
          },
          "params"_a, "matrix"_a, "trapdoor"_a, nb::kw_only(), "cap"_a = nb::none(),
          "tag"_a = nb::none(), kWithoutGil, "Checks and takes a T, a W or an NTRU basis.")
      .def(
          "sample_left",
          [](const std::variant<Trapdoor, PreimageSampler>& sampler, const Matrix<>& extension,
             const Matrix<>& target, Rng& rng) {
            return std::visit(
                [&](const auto& chosen) { return sample_left(chosen, extension, target, rng); },
                sampler);
          },
          "sampler"_a, "extension"_a, "target"_a, rng_argument(), kWithoutGil,
          "SampleLeft: a Gaussian x with [A | extension] x = target.")
      .def("right_trapdoor", right_trapdoor, "params"_a, "f"_a, "r"_a, "tag"_a, "cap"_a,
           kWithoutGil,
           "SampleRight, as a trapdoor for [F | F R + tag G]. The public `cap` bounds R.")
      .def("delegate", delegate, "parent"_a, "extension"_a, rng_argument(), kWithoutGil,
           "A trapdoor for [A | extension], which shows nothing of its parent.")
      .def("short_basis", short_basis, "trapdoor"_a, kWithoutGil,
           "A basis of the x with A x = 0. It is as secret as the trapdoor.")
      .def(
          "invert_lwe",
          [](const Trapdoor& trapdoor, const Matrix<>& samples, const Integer& error_bound) {
            std::optional<std::pair<Matrix<>, ShortMatrix>> both;
            if (auto found = invert_lwe(trapdoor, samples, error_bound))
              both.emplace(std::move(found->secret), std::move(found->error));
            return both;
          },
          "trapdoor"_a, "samples"_a, "error_bound"_a, kWithoutGil,
          "The w and e of samples = w A + e, or None if no e is within the bound.");
}

void bind_block_trapdoor(nb::module_& module) {
  using Public = BlockPublicMatrix;
  nb::class_<Public>(module, "BlockPublicMatrix", "[diag(A_1, ..., A_l) | B], without its zeros.")
      .def_prop_ro("blocks", &Public::blocks, "The A_i.")
      .def_prop_ro("shared", &Public::shared, "B.")
      .def_prop_ro("ring", &Public::ring)
      .def_prop_ro("rows", &Public::rows)
      .def_prop_ro("cols", &Public::cols)
      .def_prop_ro("fingerprint", &Public::fingerprint)
      .def("matrix", &Public::matrix, kWithoutGil, "All the entries, zeros included.")
      .def(
          "__matmul__", [](const Public& a, const ShortMatrix& x) { return a * x; },
          nb::is_operator(), kWithoutGil);
  nb::class_<BlockTrapdoor>(module, "BlockTrapdoor", "The trapdoor for a BlockPublicMatrix.")
      .def(nb::init<std::vector<Trapdoor>, const Matrix<>&>(), "blocks"_a, "shared"_a, kWithoutGil)
      .def_prop_ro("public_matrix", &BlockTrapdoor::public_matrix)
      .def_prop_ro("stddev", &BlockTrapdoor::stddev, "The width of every part of a preimage.")
      .def("sample_preimage", &BlockTrapdoor::sample_preimage, "target"_a, rng_argument(),
           kWithoutGil, "A Gaussian x with [diag(A_1, ..., A_l) | B] x = target.");
}

// A source of perturbations that heeds Ctrl-C.
template <class Source>
struct Interruptible {
  Source source;

  const TrapdoorParams& params() const noexcept { return source.params(); }
  Perturbation sample_perturbation(Rng& rng) const {
    poll_signals();
    return source.sample_perturbation(rng);
  }
};

void bind_perturbations(nb::module_& module) {
  const nb::class_<Held<Perturbation>> perturbation(
      module, "Perturbation", "The half of a preimage that needs no target. One use spends it.");
  nb::class_<PerturbationPool>(module, "PerturbationPool",
                               "Perturbations for any number of threads, each handed out once.")
      .def(
          "__init__",
          [](PerturbationPool* self,
             const std::variant<Trapdoor, PreimageSampler, SigningKey>& source) {
            std::visit(
                [&]<class Source>(const Source& chosen) {
                  new (self) PerturbationPool(Interruptible<Source>{chosen});
                },
                source);
          },
          "source"_a)
      .def(
          "fill", [](PerturbationPool& self, Count count, Rng& rng) { self.fill(count, rng); },
          "count"_a, rng_argument(), kWithoutGil, "Adds that many, sampled on all threads.")
      .def("__len__", &PerturbationPool::size)
      .def("take", &PerturbationPool::take, rng_argument(), kWithoutGil,
           "The oldest, or a new one if the pool is empty.");
}

}  // namespace

void bind_trapdoors(nb::module_& module) {
  bind_perturbations(module);
  bind_trapdoor(module);
  bind_algorithms(module);
  bind_block_trapdoor(module);
}

}  // namespace postern::python
