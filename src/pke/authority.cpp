// The store is a header and a log of records. A record counts once the header's length covers it,
// so a crash while writing loses only a key that nobody has, and a cut copy is seen to be cut.
#include "postern/pke/authority.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "postern/pke/files.hpp"
#include "scheme.hpp"

namespace postern {
namespace {

namespace fs = std::filesystem;
using detail::concat;
using detail::Digest;

// The header names the public key and gives the length of the store. A record's frame names an
// identity and gives the length of the stored preimage that follows.
struct Frame {
  static Frame sealed(const Digest& name, std::uint64_t length) {
    Frame frame{.name = name, .length = length};
    detail::library_xof("store frame", name, length).fill(frame.check);
    return frame;
  }
  friend bool operator==(const Frame&, const Frame&) = default;

  std::array<char, 8> magic{'\x89', 'P', 'S', 'T', 'K', 'E', 'Y', 1};
  Digest name{};
  std::uint64_t length = 0;
  std::array<std::byte, 16> check{};
};
static_assert(sizeof(Frame) == 64);

std::span<const std::byte> bytes_of(const Frame& frame) {
  return std::as_bytes(std::span(&frame, 1));
}

// Open and locked against every other thread and process, for as long as it lives.
class LockedStore {
 public:
  explicit LockedStore(const fs::path& path)
      : name_(concat("the store of issued keys ", detail::quote(path.native()))),
        file_{open(path.c_str(), O_RDWR | O_CLOEXEC)} {
    if (file_.descriptor < 0)
      fail("open", "put back the one that was made with the master key, and make it writable");
    while (flock(file_.descriptor, LOCK_EX) != 0)
      if (errno != EINTR) fail("lock", "move it to a file system with locks");
  }

  // The length that its header vouches for.
  std::uint64_t length(const Fingerprint& key) const {
    const Frame header = frame_at(0);
    if (header.name != key)
      throw FormatError(concat(name_, " belongs to another master key; put back this key's own"));
    const off_t size = lseek(file_.descriptor, 0, SEEK_END);
    if (size < 0 || static_cast<std::uint64_t>(size) < header.length) refuse("is cut short");
    return header.length;
  }

  Frame frame_at(std::uint64_t offset) const {
    Frame frame;
    read(offset, std::as_writable_bytes(std::span(&frame, 1)));
    if (offset == 0 && frame.magic.back() > Frame().magic.back())
      throw FormatError(name_ +
                        " is damaged, or has a newer format; upgrade postern, or restore it");
    if (frame != Frame::sealed(frame.name, frame.length)) refuse("is damaged");
    return frame;
  }

  ShortMatrix preimage_at(std::uint64_t offset) const {
    ByteVector bytes(frame_at(offset).length);
    read(offset + sizeof(Frame), bytes);
    return StoredObject::from_bytes(bytes, concat("a key in ", name_)).as<ShortMatrix>();
  }

  void write_durably(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
      const ssize_t count =
          pwrite(file_.descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) fail("write", "free some space, or check the disk");
      offset += static_cast<std::size_t>(count);
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    flush();
  }

  void flush() const {
    if (fsync(file_.descriptor) != 0) fail("flush", "free some space, or check the disk");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw FormatError(concat(name_, " ", cause, "; restore the newest good copy of it"));
  }

 private:
  struct File {
    ~File() {
      if (descriptor >= 0) close(descriptor);
    }
    int descriptor;
  };

  [[noreturn]] void fail(std::string_view action, std::string_view remedy) const {
    const std::string cause = std::generic_category().message(errno);
    throw SystemError(concat("cannot ", action, " ", name_, ": ", cause, "; ", remedy));
  }

  void read(std::uint64_t offset, std::span<std::byte> out) const {
    const ssize_t count =
        pread(file_.descriptor, out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0) fail("read", "check the disk");
    if (static_cast<std::size_t>(count) < out.size()) refuse("is cut short");
  }

  std::string name_;
  File file_;
};

void require_gpv(const EncryptionParams& params) {
  if (params.scheme() != EncryptionScheme::gpv_ibe)
    throw ParameterError(concat(params.name(), " keeps no store of issued keys; use MasterKey"));
}

// Setting up again from the same seed must not forget what that master key has issued.
bool is_store_of(const MasterKey& master, const fs::path& path) {
  try {
    LockedStore(path).length(master.encryption_key().fingerprint());
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

// Where the records lie, as far as this process has read.
struct IdentityAuthority::Index {
  void catch_up(const LockedStore& store, std::uint64_t length) {
    if (length < end) store.refuse("has lost keys since it was last read");
    while (end < length) {
      const Frame frame = store.frame_at(end);
      if (frame.length > length || end + sizeof(Frame) + frame.length > length)
        store.refuse("is damaged");
      offsets.emplace(frame.name, end);
      end += sizeof(Frame) + frame.length;
    }
  }

  std::mutex lock;
  std::map<Digest, std::uint64_t> offsets;
  std::uint64_t end = sizeof(Frame);
};

IdentityAuthority IdentityAuthority::create(const EncryptionParams& params,
                                            const AuthorityFiles& files, Rng& rng,
                                            SaveOptions options) {
  require_gpv(params);
  const fs::path store_path = fs::weakly_canonical(files.store);
  if (store_path == fs::weakly_canonical(files.master_key) ||
      store_path == fs::weakly_canonical(files.public_key))
    throw ParameterError(concat("the store and a key cannot share ",
                                detail::quote(files.store.native()), "; give each its own name"));
  const OutputOptions secret{.replace = options.replace, .secret = true};
  OutputFile master_file(files.master_key, secret);
  OutputFile public_file(files.public_key, {.replace = options.replace});
  OutputFile store(files.store, secret);
  const MasterKey master = detail::generate_master_key(params, rng);
  master_file.write(to_bytes(master, options.form));
  public_file.write(to_bytes(master.encryption_key(), options.form));
  store.write(bytes_of(Frame::sealed(master.encryption_key().fingerprint(), sizeof(Frame))));
  // The store comes last: an old key must never lose its store, and a new key without one is inert.
  is_store_of(master, files.store) ? OutputFile::commit_together({master_file, public_file})
                                   : OutputFile::commit_together({master_file, public_file, store});
  return {master, files.store};
}

IdentityAuthority::IdentityAuthority(const MasterKey& master, const fs::path& store)
    : master_(master), index_(std::make_shared<Index>()) {
  require_gpv(master.params());
  LockedStore(store).length(encryption_key().fingerprint());
  store_ = fs::absolute(store);
}

DecryptionKey IdentityAuthority::extract(std::string_view identity) const {
  const Label label = Label::identity(identity);
  const Fingerprint& fingerprint = encryption_key().fingerprint();
  Digest name;
  detail::library_xof("issued", fingerprint, identity).fill(name);

  const std::scoped_lock guard(index_->lock);
  const LockedStore store(store_);
  const std::uint64_t length = store.length(fingerprint);
  index_->catch_up(store, length);
  if (const auto found = index_->offsets.find(name); found != index_->offsets.end()) {
    DecryptionKey key =
        detail::restore_identity_key(master_, label, store.preimage_at(found->second));
    if (!detail::gpv_ibe_scheme().fits(encryption_key().parts(detail::kInternal),
                                       key.material(detail::kInternal)))
      store.refuse("holds a wrong key");
    store.flush();  // Whoever wrote the header may have died before flushing it.
    return key;
  }

  DecryptionKey key = detail::derive_identity_key(master_, label);
  ByteVector record = to_bytes(key.material(detail::kInternal).x);
  const Frame frame = Frame::sealed(name, record.size());
  record.insert(record.begin(), bytes_of(frame).begin(), bytes_of(frame).end());
  store.write_durably(length, record);
  store.write_durably(0, bytes_of(Frame::sealed(fingerprint, length + record.size())));
  return key;
}

}  // namespace postern
