#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wordwarp {

/// The number of CPUs that the process may use: those in its affinity mask, up to its control
/// group's quota.
unsigned usable_cpus();

/// The most resident memory that the process has had so far; 0 if Linux does not say.
std::uint64_t peak_memory_bytes();

/// The CPU's model name; empty if Linux does not say.
std::string processor_name();

/// The full path of a file or folder that is installed with the library, such as "share/wordwarp".
/// It works in a build tree, under a prefix and in a Python package, and the path need not exist.
std::string installed_path(const std::string& relative);

/// The instruction set in use, such as "avx2".
std::string simd_target();

/// Uses the named instruction set from now on; "auto" is the best. Throws `UsageError` if the CPU
/// lacks it. Do not call it while other threads compute.
void use_simd_target(std::string_view name);

}  // namespace wordwarp
