#pragma once

#include <string_view>

namespace wordwarp::device {

inline constexpr int kOldestArchitecture = 75;

/// Whether code that was built for a list of architectures, such as "75-real,90" in CMake's
/// spelling, runs on a card of that compute capability.
bool has_code_for(std::string_view architectures, int major, int minor);

}  // namespace wordwarp::device
