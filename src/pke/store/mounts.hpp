// Some shared file systems grant flock on each machine by itself, without an error. Two machines
// could then write their records to one place in a store.
#pragma once

#include <filesystem>
#include <istream>
#include <string>
#include <string_view>

namespace postern::detail {

// The mount option that makes it so for this file or folder, or "" if Linux shows none.
std::string local_lock_option(const std::filesystem::path& path);
// The same for a device "MAJOR:MINOR" in a table of the form of /proc/self/mountinfo.
std::string local_lock_option(std::istream& mounts, std::string_view device);

// Throws SystemError unless the store's option is "".
void require_shared_locks(const std::filesystem::path& store, const std::string& local_lock_option);
// The same for a store that does not exist yet.
void require_shared_locks_beside(const std::filesystem::path& store);

}  // namespace postern::detail
