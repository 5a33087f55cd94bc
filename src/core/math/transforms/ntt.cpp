#include "postern/math/detail/ntt.hpp"

#include <algorithm>
#include <bit>

#include "postern/math/detail/rounding_mode.hpp"
#include "postern/math/primes.hpp"
#include "postern/math/simd.hpp"
#include "postern/support/detail/buffer.hpp"
#include "transforms/ntt_kernels.hpp"

namespace postern::detail {
namespace {

// A root of X^n + 1: the (q - 1) / 2n-th power of any non-residue is one.
Word negacyclic_root(const Divisor& q, std::size_t degree) {
  Word non_residue = 2;
  while (q.power(non_residue, (q.value() - 1) / 2) == 1) ++non_residue;
  return q.power(non_residue, (q.value() - 1) / (2 * degree));
}

template <class Lane>
class TwiddleTable {
 public:
  // Entry i is encode(root^(i with its bits reversed)).
  template <class Encode>
  TwiddleTable(const Divisor& q, Word root, std::size_t degree, const Encode& encode)
      : values_(Buffer<Lane>::zeroed(degree + kPadding)), quotients_(values_) {
    values_[0] = 1;
    for (std::size_t done = 1; done < degree; done *= 2) {
      const Word step = q.power(root, degree / (2 * done));
      for (std::size_t i = 0; i < done; ++i)
        values_[done + i] = static_cast<Lane>(q.multiply(values_[i], step));
    }
    for (std::size_t i = 0; i < degree; ++i) {
      const Multiplier<Lane> encoded = encode(values_[i]);
      values_[i] = encoded.value;
      quotients_[i] = encoded.quotient;
    }
  }
  NttTwiddles<Lane> view() const { return {values_.data(), quotients_.data()}; }

 private:
  static constexpr std::size_t kPadding = 16;
  Buffer<Lane> values_, quotients_;
};

class NttOfPrime : public Ntt {
 public:
  NttOfPrime(Word prime, std::size_t degree)
      : prime_(prime),
        degree_(degree),
        root_(negacyclic_root(prime_, degree)),
        inverse_scale_(prime - (prime - 1) / degree) {}

  const Divisor& prime() const noexcept final { return prime_; }
  Word inverse_scale() const noexcept final { return inverse_scale_; }

 protected:
  std::size_t degree() const noexcept { return degree_; }
  Word root() const noexcept { return root_; }
  Word inverse_root() const noexcept { return prime_.power(root_, 2 * degree_ - 1); }

 private:
  Divisor prime_;
  std::size_t degree_;
  Word root_, inverse_scale_;
};

class NarrowNtt final : public NttOfPrime {
  using Lane = NarrowKernels::Lane;

 public:
  NarrowNtt(Word q, std::size_t size)
      : NttOfPrime(q, size),
        q_(static_cast<Lane>(q)),
        q_inverse_(static_cast<Lane>(inverse_modulo_word(q))),
        forward_(prime(), root(), size, [&](Word w) { return encode(w); }),
        inverse_(prime(), inverse_root(), size, [&](Word w) { return encode(w); }),
        product_scale_((Word{1} << 32) % q) {}

  std::size_t lane_bytes() const noexcept override { return degree() * sizeof(Lane); }
  void load(const std::int64_t* values, std::byte* lanes) const override {
    NarrowKernels::load({values, degree()}, view(lanes).data(), q_);
  }
  void store(const std::byte* lanes, Word scale, std::int64_t* out) const override {
    NarrowKernels::store(view(lanes), {out, degree()}, encode(scale), q_);
  }
  void transform(const std::int64_t* values, std::byte* lanes) const override {
    load(values, lanes);
    NarrowKernels::forward(view(lanes), forward_.view(), q_);
  }
  void restore(std::byte* lanes, Word scale, std::int64_t* out) const override {
    NarrowKernels::inverse(view(lanes), inverse_.view(), q_);
    store(lanes, scale, out);
  }
  void to_slots(std::span<std::int64_t> residues) const override {
    Buffer<std::byte> lanes(lane_bytes());
    for (std::size_t i = 0; i < residues.size(); i += degree()) {
      transform(&residues[i], lanes.data());
      store(lanes.data(), 1, &residues[i]);
    }
  }
  void to_coefficients(std::span<std::int64_t> residues) const override {
    Buffer<std::byte> lanes(lane_bytes());
    for (std::size_t i = 0; i < residues.size(); i += degree()) {
      load(&residues[i], lanes.data());
      restore(lanes.data(), inverse_scale(), &residues[i]);
    }
  }
  void multiply_add(std::byte* sum, const std::byte* a, const std::byte* b, std::size_t b_step,
                    std::size_t count) const override {
    for (std::size_t t = 0; t < count; ++t)
      NarrowKernels::multiply_add(view(sum), view(a + t * lane_bytes()), view(b + t * b_step), q_,
                                  q_inverse_);
  }
  std::size_t best_count() const noexcept override { return 1; }
  Word product_scale() const noexcept override { return product_scale_; }

 private:
  Multiplier<Lane> encode(Word w) const {
    return {static_cast<Lane>(w), shoup_quotient<Lane>(w, q_)};
  }
  std::span<Lane> view(std::byte* lanes) const {
    return {reinterpret_cast<Lane*>(lanes), degree()};
  }
  static const Lane* view(const std::byte* lanes) { return reinterpret_cast<const Lane*>(lanes); }

  Lane q_, q_inverse_;
  TwiddleTable<Lane> forward_, inverse_;
  Word product_scale_;
};

// The fastest that q allows, where unreduced values would grow to `growth` q. One lane has a whole
// 64-bit product, and may have no fused multiply-add; AVX-512 has the low half of that product.
Butterflies butterflies_for(Word q, std::size_t degree, std::size_t growth, bool forward) {
  const Simd simd = simd_in_use();
  if (simd == Simd::portable || degree * sizeof(Word) < kLeastVectorBytes)
    return Butterflies::harvey;
  if (q <= (Word{1} << 53) / growth) return Butterflies::fused_roomy;
  if (q < Word{1} << 52) return Butterflies::fused;
  if (!forward || simd == Simd::avx512 || q > Word{1} << 55) return Butterflies::harvey;
  const Word power = std::bit_ceil(q);
  return power - q <= power >> 30 ? Butterflies::crandall : Butterflies::montgomery;
}

// Its lanes are the residues themselves.
class WideNtt final : public NttOfPrime {
 public:
  WideNtt(Word q, std::size_t size)
      : NttOfPrime(q, size),
        forward_(*this, butterflies_for(q, size, std::bit_width(size), true), root()),
        inverse_(*this, butterflies_for(q, size, size, false), inverse_root()) {}

  std::size_t lane_bytes() const noexcept override { return degree() * sizeof(Word); }
  void load(const std::int64_t* values, std::byte* lanes) const override {
    reduce_words({view(lanes), degree()}, values, false, prime().value());
  }
  void store(const std::byte* lanes, Word scale, std::int64_t* out) const override {
    if (scale == 1) return void(std::copy_n(view(lanes), degree(), out));
    std::fill_n(out, degree(), 0);
    add_word_multiple({out, degree()}, view(lanes),
                      encode_twiddle(Butterflies::harvey, scale, prime()), prime().value());
  }
  void transform(const std::int64_t* values, std::byte* lanes) const override {
    run_forward_ntt(forward_.checked_plan(), values, view(lanes));
  }
  void restore(std::byte* lanes, Word scale, std::int64_t* out) const override {
    run_inverse_ntt(inverse_.checked_plan(), view(lanes),
                    encode_twiddle(inverse_.plan.butterflies, scale, prime()), out);
  }
  void to_slots(std::span<std::int64_t> residues) const override {
    for (std::size_t i = 0; i < residues.size(); i += degree())
      run_forward_ntt(forward_.checked_plan(), &residues[i], &residues[i]);
  }
  void to_coefficients(std::span<std::int64_t> residues) const override {
    for (std::size_t i = 0; i < residues.size(); i += degree())
      restore(reinterpret_cast<std::byte*>(&residues[i]), inverse_scale(), &residues[i]);
  }
  void multiply_add(std::byte* sum, const std::byte* a, const std::byte* b, std::size_t b_step,
                    std::size_t count) const override {
    add_word_products({view(sum), degree()},
                      {view(a), view(b), degree(), b_step / sizeof(Word), count}, prime());
  }
  // As many as stay in the second-level cache.
  std::size_t best_count() const noexcept override {
    return std::clamp(32'768 / degree(), kTermsAtOnce, 4 * kTermsAtOnce);
  }
  Word product_scale() const noexcept override { return 1; }

 private:
  struct Way {
    Way(const WideNtt& ntt, Butterflies butterflies, Word root)
        : table(ntt.prime(), root, ntt.degree(),
                [&](Word w) { return encode_twiddle(butterflies, w, ntt.prime()); }),
          plan{butterflies, table.view(), ntt.degree(), ntt.prime().value()} {}
    const WidePlan& checked_plan() const {
      if (plan.butterflies == Butterflies::fused || plan.butterflies == Butterflies::fused_roomy)
        require_rounding_to_nearest();
      return plan;
    }
    TwiddleTable<Word> table;
    WidePlan plan;
  };
  static std::int64_t* view(std::byte* lanes) { return reinterpret_cast<std::int64_t*>(lanes); }
  static const std::int64_t* view(const std::byte* lanes) {
    return reinterpret_cast<const std::int64_t*>(lanes);
  }

  Way forward_, inverse_;
};

}  // namespace

bool Ntt::exists(const Integer& modulus, std::size_t degree) {
  return modulus.bit_length() <= 60 && modulus % (2 * degree) == 1 && is_prime(modulus);
}

std::unique_ptr<const Ntt> Ntt::make(Word prime, std::size_t degree) {
  if (prime < (Word{1} << 30)) return std::make_unique<NarrowNtt>(prime, degree);
  return std::make_unique<WideNtt>(prime, degree);
}

}  // namespace postern::detail
