#include "qemu.hpp"

#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "monitor.hpp"

namespace postern::m4 {
namespace {

std::span<const std::byte> bytes_of(const Request& request) {
  return std::as_bytes(std::span(&request, 1));
}

}  // namespace

Qemu::Qemu(Image image) : Machine(std::move(image)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("could not make a pair of sockets for QEMU");
  socket_ = ends[0];
  const timeval patience{.tv_sec = 60, .tv_usec = 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  const std::array<const char*, 4> command = {"bash", POSTERN_M4_QEMU, this->image().path.c_str(),
                                              nullptr};
  const int error = posix_spawnp(&process_, command[0], &actions, nullptr,
                                 const_cast<char**>(command.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    throw std::runtime_error("could not start QEMU");
  }
}

Qemu::~Qemu() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  close(socket_);
}

void Qemu::send(std::span<const std::byte> bytes) const {
  if (::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes))
    throw std::runtime_error("QEMU has stopped");
}

void Qemu::receive(std::span<std::byte> bytes) const {
  if (!bytes.empty() && recv(socket_, bytes.data(), bytes.size(), MSG_WAITALL) != std::ssize(bytes))
    throw std::runtime_error("the image has faulted or hung under QEMU");
}

void Qemu::write(std::uint32_t address, std::span<const std::byte> bytes) {
  send(bytes_of({Request::kWrite, address, static_cast<std::uint32_t>(bytes.size()), {}}));
  send(bytes);
}

void Qemu::read(std::uint32_t address, std::span<std::byte> bytes) {
  send(bytes_of({Request::kRead, address, static_cast<std::uint32_t>(bytes.size()), {}}));
  receive(bytes);
}

std::int32_t Qemu::call(const std::string& function, const Arguments& arguments) {
  send(bytes_of({Request::kCall, image().address_of(function), 0, arguments}));
  Reply reply{};
  receive(std::as_writable_bytes(std::span(&reply, 1)));
  ticks_ = reply.ticks;
  return reply.result;
}

}  // namespace postern::m4
