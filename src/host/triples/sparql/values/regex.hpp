#pragma once

#include <optional>
#include <string>

namespace wordwarp::triples {

/// No expression makes a longer string, so that a short query cannot fill the memory.
inline constexpr std::size_t kMostStringBytes = std::size_t{16} << 20;
void check_string_size(std::size_t bytes);

/// These take XPath's patterns and flags, and throw `UsageError` for one that cannot be used.
bool regex_matches(const std::string& text, const std::string& pattern, const std::string& flags);
std::string regex_replace(const std::string& text, const std::string& pattern,
                          const std::string& replacement, const std::string& flags);

}  // namespace wordwarp::triples
