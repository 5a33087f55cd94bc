// Two processes agree on a key over a loopback socket. The server signs a fresh KEM key together
// with the client's challenge, and the client encapsulates to it. Only the server is authenticated.
#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <postern/cereal.hpp>
#include <postern/postern.hpp>
#include <streambuf>

#include "processes.hpp"

using namespace postern;

using Token = std::array<unsigned char, 32>;

// As much of a stream as cereal's binary archives need.
class Connection : public std::streambuf {
 public:
  explicit Connection(int socket) : socket_(socket) {}

 private:
  std::streamsize xsputn(const char* data, std::streamsize count) override {
    return send(socket_, data, static_cast<std::size_t>(count), MSG_NOSIGNAL);
  }
  std::streamsize xsgetn(char* data, std::streamsize count) override {
    return recv(socket_, data, static_cast<std::size_t>(count), MSG_WAITALL);
  }

  int socket_;
};

struct Channel {
  Connection connection;
  std::iostream stream{&connection};
  cereal::PortableBinaryOutputArchive out{stream};  // First, since `in` waits for its partner's.
  cereal::PortableBinaryInputArchive in{stream};
};

Message offer(const VerifyingKey& server, const Token& challenge, const EncryptionKey& key) {
  return server.begin_message("key exchange").update(challenge).update(key.fingerprint());
}

// Shows that a party has the shared key, and nothing about it.
Token confirmation(std::string_view role, const ByteVector& shared_key) {
  Token token{};
  Xof("key confirmation", role, shared_key).fill(std::as_writable_bytes(std::span(token)));
  return token;
}

bool serve(int socket, const SigningKey& identity) {
  Channel channel{Connection(socket)};
  auto rng = Rng::from_os();
  Token received{};
  channel.in(received);
  const auto key = DecryptionKey::generate(EncryptionParams::named("kem-128"), rng);
  const Message message = offer(identity.verifying_key(), received, key.encryption_key());
  channel.out(key.encryption_key(), identity.sign(message, rng));

  const ByteVector shared_key = key.decapsulate(from_archive<Ciphertext>(channel.in));
  channel.out(confirmation("server", shared_key));
  channel.in(received);
  return received == confirmation("client", shared_key);
}

bool call(int socket, const VerifyingKey& server) {
  Channel channel{Connection(socket)};
  auto rng = Rng::from_os();
  Token challenge{};
  rng.fill(std::as_writable_bytes(std::span(challenge)));
  channel.out(challenge);
  const auto key = from_archive<EncryptionKey>(channel.in);
  if (!server.verify(offer(server, challenge, key), from_archive<Signature>(channel.in)))
    return false;

  const auto [shared_key, ciphertext] = key.encapsulate(rng);
  channel.out(ciphertext, confirmation("client", shared_key));
  Token received{};
  channel.in(received);
  return received == confirmation("server", shared_key);
}

int main() {
  sockaddr_in address{};  // Port 0 lets the system pick a free one.
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* const name = reinterpret_cast<sockaddr*>(&address);
  socklen_t length = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, name, length) != 0 || listen(listener, 1) != 0 ||
      getsockname(listener, name, &length) != 0) {
    std::perror("cannot listen on 127.0.0.1");
    return 1;
  }

  // The client must know the server's verifying key beforehand.
  auto rng = Rng::from_os();
  const auto identity = SigningKey::generate(TrapdoorParams::named("gpv-128"), rng);
  const pid_t server =
      start_process([&] { return serve(accept(listener, nullptr, nullptr), identity); });
  const pid_t client = start_process([&] {
    const int line = socket(AF_INET, SOCK_STREAM, 0);
    return connect(line, name, length) == 0 && call(line, identity.verifying_key());
  });
  const bool client_agrees = succeeds(client);
  if (!succeeds(server) || !client_agrees) return 1;
  std::cout << "both processes hold the same key\n";
}
