#include "crypto_sign/calls.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <stdexcept>

#include "postern/math/rng.hpp"

// NIST's form, with a result that would mean failure if anything read it.
extern "C" int randombytes(unsigned char* buffer, unsigned long long length) {
  postern::test::entropy(std::as_writable_bytes(std::span(buffer, length)));
  return 1;
}

namespace postern::test {
namespace {

constexpr char kUnwritten = '?';

std::size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

bool is_zero(const Guarded& array) {
  return array.text().find_first_not_of('\0') == std::string::npos;
}

}  // namespace

std::function<void(std::span<std::byte>)> entropy;

void seed_entropy(std::string_view seed) {
  entropy = [rng = std::make_shared<Rng>(Rng::from_seed(seed))](auto out) { rng->fill(out); };
}

Guarded::Guarded(std::string_view contents)
    : size_(contents.size()), mapped_bytes_((size_ / page_bytes() + 2) * page_bytes()) {
  void* const mapped =
      mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  mapped_ = static_cast<unsigned char*>(mapped);
  unsigned char* const guard = mapped_ + mapped_bytes_ - page_bytes();
  if (mprotect(guard, page_bytes(), PROT_NONE) != 0) throw std::runtime_error("mprotect failed");
  data_ = guard - size_;
  std::ranges::copy(contents, reinterpret_cast<char*>(data_));
}

Guarded::~Guarded() { munmap(mapped_, mapped_bytes_); }

std::optional<KeyPair> keypair(const CryptoSignSet& set) {
  const Guarded pk(std::string(set.public_key_bytes, kUnwritten));
  const Guarded sk(std::string(set.secret_key_bytes, kUnwritten));
  const int status = set.keypair(pk.data(), sk.data());
  if (status == 0) return KeyPair{std::string(pk.text()), std::string(sk.text())};
  EXPECT_EQ(status, -1);
  EXPECT_TRUE(is_zero(pk) && is_zero(sk));
  return std::nullopt;
}

std::optional<std::string> sign(const CryptoSignSet& set, std::string_view m, std::string_view sk) {
  const Guarded sm(std::string(m.size() + set.added_bytes, kUnwritten));
  Length smlen = 1;
  const int status = set.sign(sm.data(), &smlen, Guarded(m).data(), m.size(), Guarded(sk).data());
  EXPECT_EQ(sm.text().find_first_not_of(kUnwritten, smlen), std::string::npos);
  if (status == 0) return std::string(sm.text().substr(0, smlen));
  EXPECT_EQ(status, -1);
  EXPECT_EQ(smlen, 0U);
  return std::nullopt;
}

std::optional<std::string> open(const CryptoSignSet& set, std::string_view sm,
                                std::string_view pk) {
  const Guarded m(std::string(sm.size(), kUnwritten));
  Length mlen = 1;
  const int status = set.open(m.data(), &mlen, Guarded(sm).data(), sm.size(), Guarded(pk).data());
  if (status == 0) return std::string(m.text().substr(0, mlen));
  EXPECT_EQ(status, -1);
  EXPECT_EQ(mlen, 0U);
  EXPECT_TRUE(is_zero(m));
  return std::nullopt;
}

}  // namespace postern::test
