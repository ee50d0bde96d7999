#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// A longer word is skipped.
inline constexpr std::size_t kMaxWordBytes = 1024;

/// The word that a token stands for, in NFC; empty if nothing of it counts. Except on whitespace
/// tokens, apostrophes and hyphens become ASCII's and marks that cannot be seen go.
std::string normalize(std::string_view token, const TextOptions& options);

}  // namespace wordwarp::text
