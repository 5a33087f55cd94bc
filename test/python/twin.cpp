// Saves what C++ makes of one seed, for test_twin.py to make again: test_python_twin FOLDER
#include <cmath>
#include <filesystem>
#include <postern/postern.hpp>

using namespace postern;

namespace {

#include "tutorial_scheme.inc"

void save_samples(Rng& rng) {
  const Ring ring({.degree = 16, .moduli = {(Integer(1) << 100) + 277}});
  const Matrix<> uniform = sample_uniform(ring, 2, 3, rng);
  save("uniform", uniform);
  save("gaussian", sample_gaussian(ring, 2, 3, Stddev(1e25), rng, Precision::high));
  save("binomial", sample_binomial(ring, 1, 2, 3, rng));
  save("weight", sample_signed_fixed_weight(ring, 1, 2, 5, rng));
  save("hashed", hash_to_ring(ring, Xof("twin", "text", -1, INT64_MAX, uniform)));
}

void save_preimages(Rng& rng) {
  const TrapdoorParams params({.degree = 64, .modulus_bits = 40, .base = 16, .rank = 2});
  const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
  const Matrix<> target = sample_uniform(params.ring(), 2, 1, rng);
  save("trapdoor", trapdoor);
  save("preimage", trapdoor.sample_preimage(target, rng));
  const PreimageSampler sampler =
      trapdoor.sampler({.method = PerturbationMethod::sample_pz,
                        .elliptic = true,
                        .gadget_method = GadgetMethod::genise_micciancio});
  save("elliptic", sampler.sample_preimage(target, rng));
  save("child", delegate(trapdoor, sample_uniform(params.ring(), 2, 20, rng), rng));
}

template <class Scheme>
void save_signatures(const std::string& name, Rng& rng) {
  const auto key = Scheme::SigningKey::generate(Scheme::Params::named(name), rng);
  save(name + ".key", key);
  save(name + ".sig", key.sign("message", rng, "context"));
  save(name + ".batch", sign_batch(key, std::array{"a", "b"}, rng)[1]);
}

void save_adaptive_ibe(Rng& rng) {
  const EncryptionParams params({.scheme = define_scheme<Adaptive>(), .options = {{"bits", 16}}});
  const auto master = MasterKey::generate(params, rng);
  const Label carol = Label::identity("carol");
  save("adaptive.master", master);
  save("adaptive.key", master.extract(carol, rng));
  save("adaptive.kem", master.encryption_key().encapsulate(carol, rng).ciphertext);
  OutputFile letter("adaptive.letter");
  letter.write(encrypt(master.encryption_key(), carol, "from C++", rng));
  letter.commit();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::filesystem::current_path(argv[1]);
  auto rng = Rng::from_seed("twin");
  save_samples(rng);
  save_preimages(rng);
  save_signatures<Gpv>("gpv-128", rng);
  save_signatures<Gpv>("ntru-128", rng);
  save_signatures<FiatShamir>("bliss-b-1", rng);
  save_adaptive_ibe(rng);
}
