#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Text for people, written as in the library's own messages.
namespace wordwarp {

/// Writes a size such as "98.5 MB", in powers of 1,000.
std::string format_bytes(std::uint64_t bytes);

/// Writes a number with commas, such as "1,189,691".
std::string format_count(std::uint64_t count);

/// Writes a number with its noun, such as "1 file" or "2,000 files".
std::string count_of(std::uint64_t count, std::string_view noun);

/// Text that is safe for a terminal: controls and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

}  // namespace wordwarp
