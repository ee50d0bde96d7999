#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wordwarp::base {

/// The instruction sets that this build has code for and this CPU runs, best first.
std::vector<std::string> simd_targets();

/// The one in use.
std::string simd_target();

/// Whether that one is "avx512bf16": AVX-512, with bfloat16 factors in training.
bool simd_uses_bf16();

/// Uses `name`, one of `simd_targets()`, from now on; "auto" uses the best.
/// Not to be called while other threads compute.
void use_simd_target(std::string_view name);

}  // namespace wordwarp::base
