#include "vectors.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace fpga {

std::vector<VectorCase> read_vectors() {
  const auto file = nlohmann::json::parse(std::ifstream(VECTORS));
  const Bytes key = key_frame(PublicKey{file.at("public_key").at("t1").get<Polynomial>(),
                                        file.at("public_key").at("t2").get<Polynomial>()});
  std::vector<VectorCase> cases;
  for (const auto& entry : file.at("cases")) {
    const auto hex = entry.at("message").get<std::string>();
    Bytes message;
    for (std::size_t i = 0; i < hex.size(); i += 2)
      message += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));

    Signature signature = {entry.at("signature").at("z").get<Polynomial>(), {}};
    const auto c = entry.at("signature").at("c").get<Polynomial>();
    for (std::size_t i = 0; i < c.size(); ++i)
      if (c[i] != 0) signature.c.push_back({i, c[i] < 0});
    cases.push_back(
        {entry.at("valid").get<bool>(), entry.value("why", ""), key, message, signature.packed()});
  }
  return cases;
}

}  // namespace fpga
