// The C interface, whose every call unpacks its key. Google Benchmark divides the whole time by the
// count of calls, so each figure is a mean, and that of signing includes the restarts.
#include <benchmark/benchmark.h>

#include <array>

#include <string>
#include <vector>

#include "postern/support/parallel.hpp"
#include "sets.hpp"

namespace {

using postern::detail::CryptoSignSet;
using Octets = std::vector<unsigned char>;

// The length at which eBATS times signatures.
constexpr std::array<unsigned char, 59> kMessage{};

struct Signer {
  explicit Signer(const CryptoSignSet& of)
      : set(of), pk(of.public_key_bytes), sk(of.secret_key_bytes) {}

  int keypair() { return set.keypair(pk.data(), sk.data()); }
  int sign() { return set.sign(sm.data(), &smlen, kMessage.data(), kMessage.size(), sk.data()); }
  int open(Octets& m) const {
    CryptoSignSet::Length mlen = 0;
    return set.open(m.data(), &mlen, sm.data(), smlen, pk.data());
  }

  const CryptoSignSet& set;
  Octets pk, sk;
  Octets sm = Octets(set.added_bytes + kMessage.size());
  CryptoSignSet::Length smlen = 0;
};

// Many keys and signatures take turns, since the processor would learn the branches of a single
// one.
void time_call(benchmark::State& state, const CryptoSignSet* set, int (*call)(Signer&, Octets&)) {
  const postern::ThreadLimit one(1);
  std::vector<Signer> signers(32, Signer(*set));
  int status = 0;
  for (Signer& signer : signers) status |= signer.keypair() != 0 ? -1 : signer.sign();
  Octets m(set->added_bytes + kMessage.size());
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) status |= call(signers[next++ % signers.size()], m);
  if (status != 0) state.SkipWithError("a call failed");
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const CryptoSignSet& set : postern::detail::kCryptoSignSets) {
    const auto add = [&](const char* name, int (*call)(Signer&, Octets&)) {
      const std::string title = "crypto_sign/" + std::string(set.name) + "/" + name;
      benchmark::RegisterBenchmark(title.c_str(), time_call, &set, call)
          ->Unit(benchmark::kMicrosecond);
    };
    add("keypair", [](Signer& signer, Octets& /*m*/) { return signer.keypair(); });
    add("sign", [](Signer& signer, Octets& /*m*/) { return signer.sign(); });
    add("open", [](Signer& signer, Octets& m) { return signer.open(m); });
  }
  return true;
}();

}  // namespace
