#pragma once

#include <string>
#include <vector>

namespace wordwarp::base {

/// The instruction sets that this build has code for and this CPU runs, best first.
std::vector<std::string> simd_targets();

/// Whether the instruction set in use is "avx512bf16": AVX-512, with bfloat16 factors in training.
bool simd_uses_bf16();

}  // namespace wordwarp::base
