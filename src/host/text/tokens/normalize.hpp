#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// A longer word is skipped.
inline constexpr std::size_t kMaxWordBytes = 1024;

/// Returns the word that a token stands for, in NFC; empty if nothing of it counts. Unless the
/// tokenisation is by whitespace, apostrophes and hyphens become ASCII's, and invisible marks are
/// removed.
std::string normalize(std::string_view token, const TextOptions& options);

}  // namespace wordwarp::text
