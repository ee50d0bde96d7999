#pragma once

#include <string_view>
#include <vector>

#include "text/tokens/token.hpp"

namespace wordwarp::text {

/// Unicode's word-break rules (UAX #29) for composed Latin, Greek and Cyrillic text, from a table.
/// Appends the tokens of `run` and returns true, or appends nothing and returns false if the
/// run holds a character that needs the full rules.
bool split_simple(std::string_view text, Token run, bool keep_punctuation,
                  std::vector<Token>& tokens);

}  // namespace wordwarp::text
