#pragma once

#include <string_view>

namespace wordwarp::device {

inline constexpr int kOldestArchitecture = 75;

/// Whether code built for a list such as "75-real,90", in CMake's spelling, runs on a card.
bool has_code_for(std::string_view architectures, int major, int minor);

}  // namespace wordwarp::device
