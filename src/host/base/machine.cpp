#include "base/machine.hpp"

#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>

#include "wordwarp/machine.hpp"

namespace wordwarp {
namespace base {
namespace {

namespace fs = std::filesystem;

/// The value of a "Key: 123 kB" line, in bytes.
std::optional<std::uint64_t> proc_bytes(const char* file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
  }
  return std::nullopt;
}

/// A positive number from a file; "max" and -1 mean that there is no limit.
std::optional<std::uint64_t> read_limit(const fs::path& file, int fields_before = 0) {
  std::ifstream in(file);
  std::string skipped;
  for (int i = 0; i < fields_before; ++i) in >> skipped;
  std::int64_t value = 0;
  if (in >> value && value > 0) return value;
  return std::nullopt;
}

template <typename T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void apply_group(const fs::path& group, GroupLimits& limits) {
  const auto apply_quota = [&](auto quota, auto period) {
    if (!quota || !period) return;
    tighten(limits.cpus, static_cast<unsigned>((*quota + *period - 1) / *period));
  };
  apply_quota(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1));
  apply_quota(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us"));
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (const auto bytes = read_limit(group / name)) tighten(limits.memory_bytes, *bytes);
  }
}

fs::path own_binary() {
  static constexpr char kInside = 0;
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(&kInside, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  return object != nullptr && *object->l_name != '\0' ? object->l_name : "/proc/self/exe";
}

}  // namespace

GroupLimits read_group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream in(root / "proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {  // id:controllers:path
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    fs::path group = root / "sys/fs/cgroup" / line.substr(first + 1, second - first - 1);
    apply_group(group, limits);
    for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path()) {
      apply_group(group /= part, limits);
    }
  }
  return limits;
}

std::uint64_t available_memory_bytes() {
  std::uint64_t available = proc_bytes("/proc/meminfo", "MemAvailable:")
                                .value_or(std::numeric_limits<std::uint64_t>::max());
  const auto hold_to = [&](std::uint64_t limit, std::string_view used_key) {
    const std::uint64_t used = proc_bytes("/proc/self/status", used_key).value_or(0);
    available = std::min(available, limit - std::min(limit, used));
  };
  if (const auto limit = read_group_limits().memory_bytes) hold_to(*limit, "RssAnon:");
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    hold_to(limit.rlim_cur, "VmSize:");
  }
  return available;
}

fs::path own_folder() {
  std::error_code error;
  return fs::weakly_canonical(own_binary(), error).parent_path();
}

}  // namespace base

unsigned usable_cpus() {
  static const unsigned cpus = [] {
    const auto in_mask = static_cast<unsigned>(omp_get_num_procs());
    return std::min(in_mask, base::read_group_limits().cpus.value_or(in_mask));
  }();
  return cpus;
}

std::uint64_t peak_memory_bytes() {
  return base::proc_bytes("/proc/self/status", "VmHWM:").value_or(0);
}

std::string processor_name() {
  std::ifstream in("/proc/cpuinfo");
  for (std::string line; std::getline(in, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

std::string installed_path(const std::string& relative) {
  std::error_code error;
  const std::filesystem::path own = base::own_folder();
  for (const auto& prefix : {own.parent_path(), own, own.parent_path().parent_path()}) {
    if (std::filesystem::exists(prefix / relative, error)) return prefix / relative;
  }
  return own.parent_path() / relative;
}

}  // namespace wordwarp
