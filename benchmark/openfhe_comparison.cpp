// postern beside OpenFHE's RLWETrapdoorUtility, on one thread and the same moduli.
// An argument keeps only the rows whose name holds it.
#include <lattice/trapdoor.h>
#include <omp.h>

#include <cmath>
#include <cstdio>
#include <optional>
#include <postern/postern.hpp>
#include <string>
#include <type_traits>

#include "timing.hpp"

namespace {

namespace ofhe = lbcrypto;

struct Row {
  std::size_t degree, bits, primes;
  int base;
  std::size_t rank = 1;

  std::string name() const {
    return std::to_string(degree) + ", " + (primes > 1 ? std::to_string(primes) + "x" : "") +
           std::to_string(bits) + ", base " + std::to_string(base) +
           (rank > 1 ? ", rank " + std::to_string(rank) : "");
  }
};

void report(const Row& row, const char* operation, const std::vector<bench::Operation>& sides) {
  const std::vector<double> ms = bench::race(sides);
  std::printf("%-26s %-7s %11.4f %11.4f %8.1f\n", row.name().c_str(), operation, ms[0], ms[1],
              ms[0] / ms[1]);
  std::fflush(stdout);
}

template <class Element>
std::shared_ptr<typename Element::Params> their_ring(const postern::Ring& ring) {
  const auto order = static_cast<std::uint32_t>(2 * ring.degree());
  std::vector<NativeInteger> moduli;
  std::vector<NativeInteger> roots;
  for (const postern::Integer& modulus : ring.moduli())
    roots.push_back(ofhe::RootOfUnity(order, moduli.emplace_back(modulus.to_string())));
  if constexpr (std::is_same_v<Element, ofhe::NativePoly>) {
    return std::make_shared<typename Element::Params>(order, moduli[0], roots[0]);
  } else {
    return std::make_shared<typename Element::Params>(order, moduli, roots);
  }
}

template <class Element>
class Comparison {
  using Utility = ofhe::RLWETrapdoorUtility<Element>;
  using Gaussian = typename Element::DggType;

 public:
  explicit Comparison(const Row& row)
      : row_(row),
        params_({.degree = row.degree,
                 .modulus_bits = row.bits,
                 .prime_count = row.primes,
                 .base = row.base,
                 .rank = row.rank}),
        digits_(params_.gadget().digits()),
        ring_(their_ring<Element>(params_.ring())),
        wide_(
            std::sqrt(std::pow(ofhe::SPECTRAL_BOUND_D(row.degree, digits_, row.base, row.rank), 2) -
                      std::pow((row.base + 1) * ofhe::SIGMA, 2))) {}

  void run() { row_.rank == 1 ? compare_signatures() : compare_modules(); }

 private:
  void compare_signatures() {
    const auto generate = [&] { return Utility::TrapdoorGen(ring_, ofhe::SIGMA, row_.base); };
    report(row_, "keygen", {{generate}, {[&] { postern::SigningKey::generate(params_, rng_); }}});

    const auto pair = generate();
    const Element target = uniform_();
    const auto sample = [&] {
      return Utility::GaussSamp(row_.degree, digits_, pair.first, pair.second, target, narrow_,
                                wide_, row_.base);
    };
    const auto key = postern::SigningKey::generate(params_, rng_);
    report(row_, "sign", {{sample}, {[&] { key.sign("message", rng_); }}});

    if constexpr (std::is_same_v<Element, ofhe::NativePoly>) {
      const auto theirs =
          Utility::GaussSampOffline(row_.degree, digits_, pair.second, narrow_, wide_, row_.base);
      std::optional<postern::Perturbation> ours;
      report(row_, "online",
             {{[&] {
                Utility::GaussSampOnline(row_.degree, digits_, pair.first, pair.second, target,
                                         narrow_, theirs, row_.base);
              }},
              {[&] { key.sign("message", std::move(ours).value(), rng_); },
               [&] { ours = key.sample_perturbation(rng_); }}});
    }

    // Their side is the transform of x and the product. Ours adds the hash and the norm check.
    auto preimage = sample();
    const auto signature = key.sign("message", rng_);
    report(row_, "verify",
           {{[&] {
               preimage.SetFormat(Format::EVALUATION);
               if ((pair.first * preimage)(0, 0) != target)
                 throw postern::Error("OpenFHE's preimage is wrong");
             },
             [&] { preimage.SetFormat(Format::COEFFICIENT); }},
            {[&] {
              if (!key.verifying_key().verify("message", signature))
                throw postern::Error("our signature is wrong");
            }}});
  }

  // Both sides sample one column for each row of the target.
  void compare_modules() {
    const auto pair = Utility::TrapdoorGenSquareMat(ring_, ofhe::SIGMA, row_.rank, row_.base);
    const ofhe::Matrix<Element> theirs(Element::Allocator(ring_, Format::EVALUATION), row_.rank,
                                       row_.rank, uniform_);
    const auto trapdoor = postern::generate_trapdoor(params_, rng_).trapdoor;
    const auto ours = postern::sample_uniform(params_.ring(), row_.rank, row_.rank, rng_);
    report(row_, "square",
           {{[&] {
              Utility::GaussSampSquareMat(row_.degree, digits_, pair.first, pair.second, theirs,
                                          narrow_, wide_, row_.base);
            }},
            {[&] { trapdoor.sample_preimage(ours, rng_); }}});
  }

  Row row_;
  postern::TrapdoorParams params_;
  std::size_t digits_;
  std::shared_ptr<typename Element::Params> ring_;
  std::function<Element()> uniform_ =
      Element::MakeDiscreteUniformAllocator(ring_, Format::EVALUATION);
  Gaussian narrow_{ofhe::SIGMA}, wide_;
  postern::Rng rng_ = postern::Rng::from_os();
};

}  // namespace

int main(int argc, char** argv) {
  omp_set_num_threads(1);
  ofhe::OpenFHEParallelControls.SetNumThreads(1);
  std::printf("%-26s %-7s %11s %11s %8s\n", "n, bits, base", "", "OpenFHE ms", "postern ms",
              "ratio");
  for (const Row& row :
       {Row{512, 24, 1, 2}, Row{1024, 27, 1, 2}, Row{1024, 24, 1, 64}, Row{2048, 55, 1, 2},
        Row{4096, 54, 2, 2}, Row{8192, 54, 4, 2}, Row{1024, 27, 1, 2, 2}, Row{1024, 27, 1, 2, 4}}) {
    if (argc > 1 && row.name().find(argv[1]) == std::string::npos) continue;
    row.primes == 1 ? Comparison<ofhe::NativePoly>(row).run()
                    : Comparison<ofhe::DCRTPoly>(row).run();
  }
}
