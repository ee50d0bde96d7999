#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace wordwarp::base {

/// What the process's control groups allow, as in a container or a cluster job.
struct GroupLimits {
  std::optional<unsigned> cpus;
  std::optional<std::uint64_t> memory_bytes;
};

/// Reads /proc/self/cgroup and /sys/fs/cgroup (version 1 or 2) under `root`.
GroupLimits read_group_limits(const std::filesystem::path& root = "/");

/// What can still be allocated, by the machine's free memory and the process's limits.
std::uint64_t available_memory_bytes();

/// The folder of the program or library that holds this code.
std::filesystem::path own_folder();

}  // namespace wordwarp::base
