#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wordwarp::base {

/// "98.5 MB", in powers of 1,000.
std::string format_bytes(std::uint64_t bytes);

/// "1,189,691".
std::string format_count(std::uint64_t count);

/// "1 file", "2,000 files".
std::string count_of(std::uint64_t count, std::string_view noun);

/// The system's text for an errno value.
std::string describe_errno(int error);

}  // namespace wordwarp::base
