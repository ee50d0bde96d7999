#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"

namespace wordwarp::stats {

struct FrequencyList {
  /// They may repeat.
  base::WordList words;
  std::vector<std::uint64_t> counts;
  /// From `per_million` if the list was cut short; otherwise the counts' sum.
  std::uint64_t tokens = 0;
};

/// Reads our own lists, AntConc's and `word count` lines. None if the text is no such list; an
/// error if it starts as one and goes on as something else.
std::optional<FrequencyList> parse_frequency_list(std::string_view text, const std::string& name);

}  // namespace wordwarp::stats
