#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wordwarp {

/// CPUs in the affinity mask, held to the control group's quota.
unsigned usable_cpus();

std::uint64_t peak_memory_bytes();

/// As its maker names it; empty if the kernel does not say.
std::string processor_name();

/// A file that comes with the program or library that holds this code, such as "share/wordwarp".
/// A build tree, a prefix and a Python package are laid out alike.
std::string installed_path(const std::string& relative);

/// The instruction set in use, such as "avx2".
std::string simd_target();

/// Uses that one from now on; "auto" is the best. Not to be called while other threads compute.
void use_simd_target(std::string_view name);

}  // namespace wordwarp
