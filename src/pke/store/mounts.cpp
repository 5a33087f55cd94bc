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

}  // namespace postern::detail
