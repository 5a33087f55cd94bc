#include "postern/support/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <list>
#include <optional>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "postern/support/detail/descriptor.hpp"
#include "postern/support/detail/links.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/support/error.hpp"
#include "postern/support/hash.hpp"

namespace postern {
namespace {

namespace fs = std::filesystem;

// Holds back Ctrl-C and its like in this thread while names are being changed.
class SignalPause {
 public:
  SignalPause() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  SignalPause(const SignalPause&) = delete;
  SignalPause& operator=(const SignalPause&) = delete;
  ~SignalPause() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

std::string_view remedy_for(int error_number) {
  switch (error_number) {
    case EEXIST:
      return "choose another name, or allow replacing it (--force, or the option `replace`)";
    case ENOSPC:
    case EDQUOT:
      return "free some space, or choose another disk";
    case EFBIG:
      return "raise the limit on file size, or choose another disk";
    case EACCES:
    case EPERM:
    case EROFS:
      return "choose a folder that you may write to";
    case ENOENT:
    case ENOTDIR:
      return "check that its folder exists";
    case EBADF:
      return "open that descriptor for writing, or choose another path";
    default:
      return "choose another path";
  }
}

fs::path spare_name_beside(const fs::path& target) {
  std::random_device entropy;
  return target.parent_path() / detail::concat(".postern-", entropy(), "-", entropy(), ".tmp");
}

std::string name_of_descriptor(int descriptor) {
  return detail::concat("/proc/self/fd/", descriptor);
}

// Like rename, but fails with EEXIST rather than replace anything.
int rename_exclusively(const fs::path& from, const fs::path& to) {
#ifdef RENAME_NOREPLACE
  const int result = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
  if (result == 0 || (errno != EINVAL && errno != ENOSYS)) return result;
#endif
  if (link(from.c_str(), to.c_str()) == 0) {
    unlink(from.c_str());
    return 0;
  }
  // Some mounts have no hard links either. There an empty file claims the name first.
  const int claim = open(to.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (claim < 0) return -1;
  close(claim);
  if (std::rename(from.c_str(), to.c_str()) == 0) return 0;
  const int cause = errno;
  unlink(to.c_str());
  errno = cause;
  return -1;
}

bool is_name_of(const fs::path& name, const struct stat& file) {
  struct stat named{};
  return lstat(name.c_str(), &named) == 0 && named.st_dev == file.st_dev &&
         named.st_ino == file.st_ino;
}

// Also where one folder is mounted in two places.
bool same_name(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return a.filename() == b.filename() && fs::equivalent(a.parent_path(), b.parent_path(), ignored);
}

// Makes other threads, processes and machines wait with their commits to one name. It locks a file
// of its own, since a folder's lock holds on one NFS client only, and may be the caller's.
class NameLock {
 public:
  explicit NameLock(const fs::path& target) {
    const detail::Digest name = detail::sha256(detail::bytes_of(target.filename().native()));
    path_ = target.parent_path() /
            detail::concat(".postern-", detail::to_hex(std::span(name).first(8)), ".lock");
    while (!acquire()) release();
  }
  NameLock(const NameLock&) = delete;
  NameLock& operator=(const NameLock&) = delete;
  ~NameLock() {
    unlink(path_.c_str());
    release();
  }

 private:
  // False if the last holder removed the file while this one waited for it.
  bool acquire() {
    descriptor_ = open(path_.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) {
      const std::string cause = std::generic_category().message(errno);
      throw SystemError(detail::concat("cannot write the lock ", detail::quote(path_.native()),
                                       ": ", cause, "; remove it, or choose another folder"));
    }
    while (flock(descriptor_, LOCK_EX) != 0)
      if (errno != EINTR) return true;  // A file system without locks can still hold keys.
    struct stat held{};
    return fstat(descriptor_, &held) == 0 && is_name_of(path_, held);
  }

  // Closing alone would leave the lock with a child that was forked meanwhile.
  void release() const noexcept {
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }

  fs::path path_;
  int descriptor_ = -1;
};

// Makes a new name survive a power cut. Not every file system can, and the file is whole anyway.
void sync_folder_of(const fs::path& target) {
  const int folder = open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  detail::flush_to_disk(folder);
  close(folder);
}

// One file of several that get their names together.
struct Replacement {
  void undo() const {
    if (old.empty() && is_name_of(target, file)) unlink(target.c_str());
    // Renaming a link onto another link to the same file leaves both.
    if (!old.empty() && std::rename(old.c_str(), target.c_str()) == 0) unlink(old.c_str());
  }
  void finish() const {
    if (!old.empty()) unlink(old.c_str());
    sync_folder_of(target);
  }

  fs::path target;
  fs::path old;  // The spare name of the file that it replaces.
  struct stat file{};
};

}  // namespace

OutputFile::OutputFile(const fs::path& path, OutputOptions options)
    : shown_(path), options_(options) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  // Such as a loop of links, or a link that the system forbids this user to follow.
  if (!fs::status_known(status)) fail(error.value());
  const fs::path end = detail::follow_links(path);
  if (const auto inherited = detail::descriptor_named_by(end)) {
    descriptor_ = fcntl(*inherited, F_DUPFD_CLOEXEC, 0);
    if (descriptor_ < 0) fail(errno);
    if ((fcntl(descriptor_, F_GETFL) & O_ACCMODE) == O_RDONLY) fail(EBADF);
    return;
  }
  if (fs::is_character_file(status) || fs::is_fifo(status)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor_ < 0) fail(errno);
    return;
  }
  if (fs::is_directory(status)) fail(EISDIR);
  if (fs::exists(status) && !fs::is_regular_file(status)) fail(ENOTSUP);
  if (!options.replace && fs::exists(fs::symlink_status(path, error))) fail(EEXIST);
  if (!end.has_filename()) fail(ENOENT);
  target_ = fs::absolute(end, error);
  if (!error) target_ = fs::canonical(target_.parent_path(), error) / target_.filename();
  if (error) fail(error.value());
  create();
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::write(Bytes bytes) {
  require_open();
  start_writeback();
  written_ += bytes.span().size();
  if (!detail::write_whole(descriptor_, bytes.span())) fail(errno);
}

void OutputFile::commit() { commit_together({*this}); }

void OutputFile::commit_together(std::initializer_list<std::reference_wrapper<OutputFile>> files) {
  std::vector<fs::path> targets;
  for (const OutputFile& file : files) {
    if (file.target_.empty()) continue;
    if (std::ranges::any_of(targets, std::bind_front(same_name, file.target_)))
      throw SystemError(detail::concat("cannot write two files to ",
                                       detail::quote(file.shown_.native()),
                                       "; give each its own name"));
    targets.push_back(file.target_);
  }
  for (OutputFile& file : files) file.flush();

  // Commits that replace take turns, and lock in one order so that none waits for ever. The others
  // need no lock: they stop at the first name that is taken, and remove only their own files.
  std::optional<SignalPause> pause;  // It begins after the wait, and outlasts the locks.
  std::list<NameLock> locks;
  if (targets.size() > 1 &&
      std::ranges::any_of(files, [](const OutputFile& file) { return file.options_.replace; })) {
    std::ranges::sort(targets);
    for (const fs::path& target : targets) locks.emplace_back(target);
  }
  pause.emplace();

  std::vector<Replacement> done;
  try {
    for (OutputFile& file : files) {
      // Nothing can fail after the last, so what that replaces need not be kept.
      const bool last = done.size() + 1 == files.size();
      done.push_back({file.target_, last ? fs::path() : file.keep_replaced()});
      if (fstat(file.descriptor_, &done.back().file) != 0) file.fail(errno);
      file.publish();
    }
  } catch (...) {
    for (const Replacement& replacement : done) replacement.undo();
    throw;
  }
  for (const Replacement& replacement : done) replacement.finish();
}

// Gives the file that this one replaces a spare name, if there is such a file.
fs::path OutputFile::keep_replaced() {
  if (!options_.replace || access(target_.c_str(), F_OK) != 0) return {};
  fs::path spare = spare_name_beside(target_);
  if (link(target_.c_str(), spare.c_str()) != 0 && std::rename(target_.c_str(), spare.c_str()) != 0)
    fail(errno);
  return spare;
}

void OutputFile::fail(int error_number) {
  discard();  // So that a caller who goes on cannot commit a file with a gap in it.
  const std::string cause =
      error_number == EEXIST ? "it already exists" : std::generic_category().message(error_number);
  throw SystemError(detail::concat("cannot write ", detail::quote(shown_.native()), ": ", cause,
                                   "; ", remedy_for(error_number)));
}

void OutputFile::require_open() const {
  if (descriptor_ < 0)
    throw StateError(detail::concat(detail::quote(shown_.native()),
                                    " was already committed or has failed; open it anew"));
}

// A file with no name vanishes with its process, however that ends. Where the file system has no
// such files, a kill can leave a hidden temporary one, but never part of the target.
void OutputFile::create() {
  const mode_t mode = options_.secret ? 0600 : 0666;
#ifdef O_TMPFILE
  descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ >= 0 && access(name_of_descriptor(descriptor_).c_str(), F_OK) == 0) return;
  discard();
#endif
  fs::path name = spare_name_beside(target_);
  descriptor_ = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ < 0) fail(errno);
  temporary_ = std::move(name);
}

// Lets the disk work while a long file is still being made, so that commit has little to wait for.
// It only starts the work, and leaves errors for flush to report.
void OutputFile::start_writeback() noexcept {
  constexpr std::size_t kWindowBytes = std::size_t{8} << 20;
  if (target_.empty() || written_ - sent_ < kWindowBytes) return;
#ifdef SYNC_FILE_RANGE_WRITE
  sync_file_range(descriptor_, static_cast<off_t>(sent_), static_cast<off_t>(written_ - sent_),
                  SYNC_FILE_RANGE_WRITE);
#endif
  sent_ = written_;
}

void OutputFile::flush() {
  require_open();
  if (!target_.empty() && !detail::flush_to_disk(descriptor_)) fail(errno);
  // Some file systems write only at a close. A copy stays open, since the file may have no name.
  const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy < 0 || close(std::exchange(descriptor_, copy)) != 0) fail(errno);
}

void OutputFile::publish() {
  if (target_.empty()) return discard();
  if (temporary_.empty()) {
    const auto link_as = [&](const fs::path& name) {
      return linkat(AT_FDCWD, name_of_descriptor(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                    AT_SYMLINK_FOLLOW) == 0;
    };
    if (!link_as(target_)) {
      if (errno != EEXIST || !options_.replace) fail(errno);
      fs::path name = spare_name_beside(target_);  // Only a rename can replace in one step.
      if (!link_as(name)) fail(errno);
      temporary_ = std::move(name);
    }
  }
  if (!temporary_.empty()) {
    const int result = options_.replace ? std::rename(temporary_.c_str(), target_.c_str())
                                        : rename_exclusively(temporary_, target_);
    if (result != 0) fail(errno);
    temporary_.clear();
  }
  discard();
}

void OutputFile::discard() noexcept {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!temporary_.empty()) unlink(temporary_.c_str());
  temporary_.clear();
}

}  // namespace postern
