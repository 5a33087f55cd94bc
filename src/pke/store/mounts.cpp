#include "store/mounts.hpp"

#include <sys/stat.h>
#ifdef __linux__
#include <sys/sysmacros.h>
#endif

#include <fstream>
#include <sstream>

#include "postern/support/error.hpp"

namespace postern::detail {

std::string local_lock_option([[maybe_unused]] const std::filesystem::path& path) {
#ifdef __linux__
  if (struct stat facts{}; stat(path.c_str(), &facts) == 0) {
    std::ifstream mounts("/proc/self/mountinfo");
    return local_lock_option(mounts, concat(major(facts.st_dev), ":", minor(facts.st_dev)));
  }
#endif
  return "";
}

// The device is a line's third field, and the file system's own options are its last.
std::string local_lock_option(std::istream& mounts, std::string_view device) {
  for (std::string line; std::getline(mounts, line);) {
    std::string field;
    std::istringstream(line) >> field >> field >> field;
    if (field != device) continue;
    const std::string options = concat(",", line.substr(line.rfind(' ') + 1), ",");
    // Lustre's, NFS's two, and SMB's.
    for (const char* option : {"localflock", "local_lock=flock", "local_lock=all", "nobrl"})
      if (options.find(concat(",", option, ",")) != std::string::npos) return option;
  }
  return "";
}

void require_shared_locks(const std::filesystem::path& store,
                          const std::string& local_lock_option) {
  if (!local_lock_option.empty())
    throw SystemError(concat("cannot record keys in ", quote(store.native()),
                             ": its file system is mounted with ", local_lock_option,
                             ", so other machines would not see its lock; keep the store on a "
                             "local disk, or mount without that option"));
}

void require_shared_locks_beside(const std::filesystem::path& store) {
  const auto folder =
      std::filesystem::absolute(std::filesystem::weakly_canonical(store)).parent_path();
  require_shared_locks(store, local_lock_option(folder));
}

}  // namespace postern::detail
