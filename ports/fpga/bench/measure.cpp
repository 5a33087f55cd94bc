// measure KEY PUB MESSAGE SIGNATURE signs a file on the simulated signer, has the simulated
// verifier check it, and writes the signature's file. It prints the cycles of both, as JSON.
#include <exception>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "core.hpp"
#include "library.hpp"

namespace fpga {
namespace {

Bytes read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

Reply succeeded(const Reply& reply, const std::string& what) {
  if (reply.status == Status::ok) return reply;
  throw std::runtime_error(what + " gave the status " +
                           std::to_string(static_cast<int>(reply.status)));
}

void measure(const Bytes& secret, const Bytes& verifying, const Bytes& message,
             const std::string& signature_path) {
  Core signer(Role::sign), verifier(Role::verify);
  const Reply secret_load = succeeded(signer.request({secret}), "the secret key");
  const Reply public_load = succeeded(verifier.request({verifying}), "the public key");

  const Model model(secret_in(secret));
  const Reply once = succeeded(signer.sign(model.fresh_bytes_for(message, 1), message), "signing");
  const Reply twice = succeeded(signer.sign(model.fresh_bytes_for(message, 2), message), "signing");
  const Reply verdict = succeeded(verifier.request({message, once.data}), "verifying");

  std::random_device entropy;
  Bytes fresh(32, 0);
  for (char& byte : fresh) byte = static_cast<char>(entropy());
  const Bytes packed = succeeded(signer.sign(fresh, message), "signing").data;
  succeeded(verifier.request({message, packed}), "verifying");
  if (!(std::ofstream(signature_path, std::ios::binary)
        << library::signature_file(packed) << std::flush))
    throw std::runtime_error("cannot write " + signature_path);

  const std::uint64_t attempt = twice.first_beat - once.first_beat;
  std::cout << "{\"attempt\": " << attempt << ", \"rest\": " << once.cycles - attempt
            << ", \"verify\": " << verdict.cycles << ", \"secret_key\": " << secret_load.cycles
            << ", \"public_key\": " << public_load.cycles << "}\n";
}

}  // namespace
}  // namespace fpga

int main(int argc, char** argv) try {
  using namespace fpga;
  if (argc != 5) throw std::runtime_error("give KEY PUB MESSAGE SIGNATURE");
  measure(library::secret_frame_in(read_file(argv[1])),
          library::public_frame_in(read_file(argv[2])), read_file(argv[3]), argv[4]);
} catch (const std::exception& error) {
  std::cerr << "measure: " << error.what() << '\n';
  return 1;
}
