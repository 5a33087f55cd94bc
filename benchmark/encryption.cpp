// Every operation of every encryption scheme at 128 bits, on one thread and on two. Keys are in
// memory, with their uniform rows expanded.
#include <benchmark/benchmark.h>
#include <openssl/evp.h>

#include <functional>
#include <postern/postern.hpp>
#include <string>
#include <vector>

namespace {

using namespace postern;
using enum EncryptionScheme;

std::vector<std::string> numbered(std::size_t count) {
  std::vector<std::string> names;
  while (names.size() < count) names.push_back(std::to_string(names.size()).insert(0, 1, 'a'));
  return names;
}

struct Task {
  std::string name;
  EncryptionSpec spec;
  Label key{}, ciphertext{};
};

const Label kCarol = Label::identity("carol@example.org");
const Label kPath = Label::path({"sales", "carol"});
const std::vector<Task> kTasks = {
    {"kem-128", {lpr}},
    {"ibe-128", {gpv_ibe}, kCarol, kCarol},
    {"ntru-ibe-128", {ntru_ibe}, kCarol, kCarol},
    {"ibe-on-ntru", {.scheme = gpv_ibe, .family = TrapdoorFamily::ntru}, kCarol, kCarol},
    {"tag-ibe", {hibe, {}, 1}, kCarol, kCarol},
    {"hibe", {hibe, {}, 2}, kPath, kPath},
    // A short policy makes a long ciphertext: each free attribute costs two blocks.
    {"cp-abe", {cp_abe, numbered(32)}, Label::attributes({"a0"}), Label::policy("a0 and not a1")},
    {"kp-abe",
     {kp_abe, numbered(8), 3},
     Label::policy("(a0 and a1 or a2 and a3) and (a4 and a5 or a6 and a7)"),
     Label::attributes(numbered(8))}};

struct Bench {
  template <class Run>
  void time(const Run& run) {
    run();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(run());
  }

  MasterKey master() { return detail::generate_master_key(params, rng); }
  // GPV's store is left out: its time is the disk's.
  DecryptionKey extract(const MasterKey& from) {
    return params.facts().keys == KeySource::store ? detail::derive_identity_key(from, task.key)
                                                   : from.extract(task.key, rng);
  }
  DecryptionKey key() {
    return params.scheme() == lpr ? DecryptionKey::generate(params, rng) : extract(master());
  }

  benchmark::State& state;
  const Task& task;
  EncryptionParams params = task.name.ends_with("-128") ? EncryptionParams::named(task.name)
                                                        : EncryptionParams(task.spec);
  Rng rng = Rng::from_os();
};

struct Operation {
  std::string name;
  bool (*applies)(const Task&);
  void (*run)(Bench&);
};

bool always(const Task& /*task*/) { return true; }
bool has_authority(const Task& task) { return task.spec.scheme != lpr; }
bool delegates(const Task& task) { return task.name == "hibe"; }

const std::vector<Operation> kOperations = {
    {"choose", [](const Task& task) { return !task.name.ends_with("-128"); },
     [](Bench& b) { b.time([&] { return EncryptionParams(b.task.spec); }); }},
    {"keygen", [](const Task& task) { return !has_authority(task); },
     [](Bench& b) { b.time([&] { return b.key(); }); }},
    {"setup", has_authority, [](Bench& b) { b.time([&] { return b.master(); }); }},
    {"preimage",
     [](const Task& task) { return task.spec.scheme == gpv_ibe || task.spec.scheme == ntru_ibe; },
     [](Bench& b) {
       const Trapdoor trapdoor =
           generate_trapdoor(b.params.trapdoor_params().value(), b.rng).trapdoor;
       const Poly<> target = sample_uniform(b.params.ring(), b.rng);
       b.time([&] { return trapdoor.sample_preimage(target, b.rng); });
     }},
    {"extract", has_authority,
     [](Bench& b) { b.time([&, master = b.master()] { return b.extract(master); }); }},
    {"extract_parent", delegates,
     [](Bench& b) {
       b.time([&, master = b.master()] { return master.extract(Label::identity("sales"), b.rng); });
     }},
    {"delegate", delegates,
     [](Bench& b) {
       const DecryptionKey parent = b.master().extract(Label::identity("sales"), b.rng);
       b.time([&] { return parent.delegate(kPath, b.rng); });
     }},
    {"encapsulate", always,
     [](Bench& b) {
       const EncryptionKey key = b.key().encryption_key();
       b.time([&] { return key.encapsulate(b.task.ciphertext, b.rng); });
     }},
    {"decapsulate", always, [](Bench& b) {
       const DecryptionKey key = b.key();
       const Encapsulation sent = key.encryption_key().encapsulate(b.task.ciphertext, b.rng);
       if (key.decapsulate(sent.ciphertext) != sent.shared_key)
         return b.state.SkipWithError("the shared keys differ");
       b.time([&] { return key.decapsulate(sent.ciphertext); });
     }}};

// The ceiling for encrypted files: OpenSSL alone, on one chunk that stays in cache.
void time_bare_aead(benchmark::State& state, const EVP_CIPHER* cipher) {
  std::vector<unsigned char> in(65'536);
  std::vector<unsigned char> out(in.size());
  EVP_CIPHER_CTX* context = EVP_CIPHER_CTX_new();
  EVP_EncryptInit_ex2(context, cipher, in.data(), nullptr, nullptr);
  int count = 0;
  for ([[maybe_unused]] auto iteration : state) {
    EVP_EncryptInit_ex2(context, nullptr, nullptr, in.data(), nullptr);
    EVP_EncryptUpdate(context, out.data(), &count, in.data(), static_cast<int>(in.size()));
    EVP_EncryptFinal_ex(context, out.data(), &count);
  }
  EVP_CIPHER_CTX_free(context);
  state.SetBytesProcessed(state.iterations() * std::ssize(in));
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Task& task : kTasks) {
    for (const Operation& operation : kOperations) {
      if (!operation.applies(task)) continue;
      const auto run = [&](benchmark::State& state) {
        const ThreadLimit threads(static_cast<std::size_t>(state.range(0)));
        Bench bench{state, task};
        operation.run(bench);
      };
      benchmark::RegisterBenchmark(("encryption/" + task.name + "/" + operation.name).c_str(), run)
          ->ArgName("threads")
          ->DenseRange(1, 2)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::RegisterBenchmark("aead/chacha20-poly1305", time_bare_aead, EVP_chacha20_poly1305());
  benchmark::RegisterBenchmark("aead/aes-256-gcm", time_bare_aead, EVP_aes_256_gcm());
  return true;
}();

}  // namespace
