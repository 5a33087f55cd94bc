#include "postern/pke/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "postern/lattice/tags.hpp"
#include "postern/math/primes.hpp"
#include "postern/pke/regev.hpp"

namespace postern {
namespace {

using detail::concat;

constexpr std::size_t kPrimeBits = 60;  // The most that one of several primes may have.
constexpr std::size_t kLeastTagPrimeBits = 33;
// Under this length, a degree may have no prime, and a trapdoor may have no room.
constexpr std::size_t kRoomyBits = 24;
constexpr std::size_t kLeastBits = 12;
constexpr std::size_t kDimensionStep = 8 * kMessageBytes;

struct Candidate {
  std::optional<TrapdoorParams> params{};  // Nothing if they were refused.
  double noise = 0;
  std::string fault{};  // Empty if they decrypt, and SIS is hard.
};

// The search at one degree and rank.
class Search {
 public:
  Search(const SearchGoal& goal, std::size_t degree, std::size_t rank)
      : goal_(goal), degree_(degree), rank_(rank) {}

  // Fewer digits seldom weaken LWE, so each base is rated only if the first answer was too weak.
  std::optional<TrapdoorParams> result() {
    try {
      std::optional<TrapdoorParams> best = smallest();
      if (!best || is_hard(*best)) return best;
      rate_every_base_ = true;
      primes_.clear();
      return smallest();
    } catch (const ParameterError& error) {
      stop_at(error.what());
      return std::nullopt;
    }
  }
  // Why its first candidate was refused, if no other got further.
  const std::optional<std::string>& refusal() const { return refusal_; }

  // The last modulus that was too short, and what stopped a longer one.
  std::string fault() const {
    return concat("at n = ", degree_, rank_ == 1 ? "" : concat(" and rank ", rank_), ", ", fault_);
  }

 private:
  // More bits of q allow fewer digits, until the estimate or the size says no.
  std::optional<TrapdoorParams> smallest() {
    std::size_t last_bits = kMaxModulusBits;
    std::optional<TrapdoorParams> best;
    double best_size = 0;
    for (std::size_t bits = kLeastBits; bits <= last_bits; ++bits) {
      if (!choose_primes(bits)) continue;
      const Candidate longest = with_digits(primes_.front().bit_length());
      if (!longest.fault.empty() && bits < kRoomyBits) {
        bits = std::min(past_noise(bits, longest), kRoomyBits - 1);
        continue;
      }
      if (!longest.params || !is_hard(*longest.params)) {
        longest.params ? note(lwe_fault_) : stop_at(longest.fault);
        break;
      }
      if (!longest.fault.empty()) {
        fault_ = at_bits(longest.fault);
        bits = past_noise(bits, longest);
        continue;
      }
      last_bits = std::min(last_bits, 2 * std::max(bits, kRoomyBits));
      const TrapdoorParams fewest =
          is_ntru() ? *longest.params : with_fewest_digits(*longest.params);
      if (const double size = size_of(fewest); !best || size < best_size) {
        best = fewest;
        best_size = size;
      }
    }
    return best;
  }

  // The fewest primes, all of one length, that make about this many bits. Returns whether they are
  // new.
  bool choose_primes(std::size_t bits) {
    const std::size_t count = detail::ceil_div(bits, kPrimeBits);
    const std::size_t each = detail::ceil_div(bits, count);
    const std::size_t length = goal_.tags ? std::max(each, kLeastTagPrimeBits) : each;
    if (primes_.size() == count && primes_.front().bit_length() == length) return false;
    try {
      primes_ = goal_.tags ? find_tag_primes(length, degree_, count)
                           : find_ntt_primes(length, degree_, count);
    } catch (const ParameterError&) {
      if (bits >= kRoomyBits) throw;
      return false;
    }
    return true;
  }

  // The longest modulus that is sure to fail too: a longer q never has less noise at the base 2.
  static std::size_t past_noise(std::size_t bits, const Candidate& failed) {
    const double least = std::clamp(detail::kNoiseMargin * failed.noise, 2.0, Stddev::kMax);
    return std::max(bits, static_cast<std::size_t>(std::log2(least)) - 1);
  }

  // The least base that gives each prime this many digits. NTRU takes only the default, 2.
  Candidate with_digits(std::size_t digits) const {
    const double bits = static_cast<double>(primes_.front().bit_length());
    const Integer base = Integer::from_double(
        std::ceil(std::exp2(bits / static_cast<double>(digits)) * (1 - 0x1p-40)));
    try {
      const TrapdoorParams params({.degree = degree_,
                                   .moduli = primes_,
                                   .base = base,
                                   .rank = rank_,
                                   .family = goal_.family,
                                   .elliptic = goal_.elliptic});
      const double noise = goal_.noise ? goal_.noise(params) : 0;
      if (!(noise >= 0)) throw ParameterError(concat("its noise has the width ", noise));
      if (!detail::tolerates(params.ring(), noise))
        return {params, noise, concat("cannot decrypt noise of width 2^", std::log2(noise))};
      return {params, noise, sis_fault(params)};
    } catch (const ParameterError& error) {
      return {.fault = error.what()};
    }
  }

  TrapdoorParams with_fewest_digits(TrapdoorParams params) {
    std::size_t enough = primes_.front().bit_length();
    for (std::size_t too_few = 1; too_few + 1 < enough;) {
      const std::size_t digits = (too_few + enough) / 2;
      if (const Candidate candidate = with_digits(digits);
          candidate.params && candidate.fault.empty() &&
          (!rate_every_base_ || is_hard(*candidate.params))) {
        params = *candidate.params;
        enough = digits;
      } else {
        too_few = digits;
      }
    }
    return params;
  }

  std::string sis_fault(const TrapdoorParams& params) const {
    if (!goal_.sis || goal_.security_bits == 0) return "";
    const double bits = estimate_sis(goal_.sis(params));
    return bits >= static_cast<double>(goal_.security_bits)
               ? ""
               : concat("leaves SIS only ", std::floor(bits), " bits");
  }

  bool is_hard(const TrapdoorParams& params) {
    if (goal_.security_bits == 0) return true;
    const double needed = detail::kHybridMargin * static_cast<double>(goal_.security_bits);
    const double bits =
        detail::lwe_and_key_bits(goal_.lwe ? goal_.lwe(params) : detail::lwe_under(params), params);
    if (bits < needed) lwe_fault_ = concat("leaves LWE only ", bits, " of ", needed, " bits");
    return bits >= needed;
  }

  double size_of(const TrapdoorParams& params) const {
    return goal_.size ? goal_.size(params)
                      : static_cast<double>(params.cols() * degree_ * modulus_bits());
  }

  bool is_ntru() const { return goal_.family == TrapdoorFamily::ntru; }

  std::size_t modulus_bits() const {
    return primes_.empty() ? 0 : primes_.size() * primes_.front().bit_length();
  }
  std::string at_bits(std::string_view fault) const {
    return concat("a modulus of ", modulus_bits(), " bits ", fault);
  }
  void stop_at(const std::string& refusal) {
    if (fault_.empty()) refusal_ = refusal;
    note(concat("is refused (", refusal, ")"));
  }
  void note(std::string_view fault) {
    fault_ += concat(fault_.empty() ? "" : ", and ", at_bits(fault));
  }

  const SearchGoal& goal_;
  std::size_t degree_, rank_;
  std::vector<Integer> primes_;
  std::string fault_, lwe_fault_;
  std::optional<std::string> refusal_;
  bool rate_every_base_ = false;
};

}  // namespace

TrapdoorParams search_params(const SearchGoal& goal) {
  if (goal.security_bits > detail::kSeedBits)
    throw ParameterError(concat("no ring gives ", goal.security_bits, " bits of security, since ",
                                "seeds allow only ", detail::kSeedBits, "; ask for fewer"));
  std::size_t degree = goal.degree.value_or(kDimensionStep);
  detail::require_degree(degree);
  // A rank rises by a whole step of the dimension, and later by an eighth of itself.
  const std::size_t step = detail::ceil_div(kDimensionStep, degree);
  std::optional<std::string> first_refusal;
  for (std::size_t rank = 1, tries = 0;; ++tries) {
    Search search(goal, degree, rank);
    if (const std::optional<TrapdoorParams> best = search.result()) return *best;
    if (tries == 0 || !search.refusal()) first_refusal = search.refusal();
    if (goal.degree) {
      rank = step * (rank / step + 1 + rank / step / 8);
    } else {
      degree *= 2;
    }
    if (goal.family == TrapdoorFamily::ntru ? rank == 1 && degree <= detail::kMaxNtruDegree
                                            : rank <= kMaxRank && rank * degree <= kMaxDegree)
      continue;
    if (const auto& last = search.refusal(); first_refusal && last)
      throw ParameterError(concat("every ring is refused: ", *first_refusal,
                                  last == first_refusal ? "" : "; and the largest: " + *last));
    throw ParameterError(concat("no ring gives ", goal.security_bits, " bits of security: ",
                                search.fault(), "; ask for less security, or a smaller task"));
  }
}

LweProblem detail::lwe_under(const TrapdoorParams& params) {
  const std::size_t degree = params.ring().degree();
  const Stddev width = is_ntru(params) ? SeededNoise::narrow().stddev()
                                       : std::min(Stddev::smoothing(), params.trapdoor_stddev());
  return {degree * params.rank(), params.ring().modulus(), width, degree * params.cols()};
}

double detail::lwe_and_key_bits(const LweProblem& problem,
                                const std::optional<TrapdoorParams>& params) {
  const double bits = estimate_lwe(problem).bits();
  if (!params || !is_ntru(*params)) return bits;
  // key_recovery_bits stops at 256, short of the margin over that level.
  return std::min(bits, estimate_security(*params).lwe.value().usvp);
}

bool detail::tolerates(const Ring& ring, double noise) {
  return ring.modulus().log2() >= std::log2(noise) + std::log2(kNoiseMargin);
}

}  // namespace postern
