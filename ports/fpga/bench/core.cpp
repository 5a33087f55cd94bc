#include "core.hpp"

#include <stdexcept>

namespace fpga {

Core::Core(Role role, int seed) : pins_(power_up(role, seed)), random_(seed) { reset(); }

void Core::reset() { pins_->tick(true, {}, false); }

bool Core::pauses(std::uint64_t& spell) {
  if (!stalls_) return false;
  if (spell == 0 && random_() % 1024 == 0) spell = random_() % 2048;  // It may outlast a hash.
  if (spell == 0) return random_() % 2 == 0;
  --spell;
  return true;
}

std::vector<Reply> Core::requests(const std::vector<Bytes>& frames, std::size_t count) {
  std::uint64_t patience = 40'000'000;  // Over 60 attempts on one lane.
  for (const Bytes& frame : frames) patience += 32 * frame.size();
  std::vector<Reply> replies = requests_for(patience, frames, count);
  if (replies.size() != count) throw std::runtime_error("the core hangs");
  return replies;
}

Status Core::load(const Bytes& key) {
  const Reply reply = request({key});
  if (!reply.data.empty()) throw std::runtime_error("the core signed a key in place of taking it");
  return reply.status;
}

std::vector<Reply> Core::requests_for(std::uint64_t cycles, const std::vector<Bytes>& frames,
                                      std::size_t count) {
  std::vector<Beat> beats;
  for (const Bytes& frame : frames) {
    for (const char byte : frame) beats.push_back({true, false, static_cast<std::uint8_t>(byte)});
    beats.push_back({true, true, static_cast<std::uint8_t>(random_())});
  }

  std::vector<Reply> replies;
  Reply reply;
  std::size_t sent = 0;
  std::uint64_t in_spell = 0, out_spell = 0;
  while (replies.size() < count && reply.cycles++ < cycles) {
    const auto noise = random_();
    const Beat in = sent < beats.size() && !pauses(in_spell)
                        ? beats[sent]
                        : Beat{false, (noise & 256) != 0, static_cast<std::uint8_t>(noise)};
    const bool out_ready = !pauses(out_spell);
    const Beat out = pins_->out();
    if (in.valid && pins_->in_ready()) ++sent;
    pins_->tick(false, in, out_ready);

    const Beat next = pins_->out();
    if (out.valid && !out_ready && next != out)
      throw std::runtime_error("the core took back a beat");
    if (!next.valid && next.data != out.data)
      throw std::runtime_error("the core shows data that is not valid");
    if (!out.valid) continue;
    if (replies.size() + 1 == count && sent != beats.size())
      throw std::runtime_error("the core replied to half a request");
    if (reply.first_beat == 0) reply.first_beat = reply.cycles;
    if (!out_ready) continue;
    if (out.end) {
      reply.status = static_cast<Status>(out.data);
      replies.push_back(reply);
      reply.data.clear();
      reply.first_beat = 0;
    } else {
      reply.data += static_cast<char>(out.data);
    }
  }
  return replies;
}

}  // namespace fpga
