#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "io/byte_stream.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::stats {

struct FrequencyList {
  /// A word may come more than once.
  base::WordList words;
  std::vector<std::uint64_t> counts;
  /// The corpus's size: worked out from `per_million` if the list was cut short, else the counts'
  /// sum.
  std::uint64_t tokens = 0;
};

/// Reads our own lists, AntConc's and `word count` lines. None if the text is no such list; an
/// error if it starts as one and goes on as something else.
std::optional<FrequencyList> read_frequency_list(io::ByteStream text, text::ReadingLog& log);

/// Whether a column of that name holds a list's words.
bool is_word_name(std::string_view name);
/// Removes the apostrophe that our own CSV puts before what a spreadsheet would take for a formula.
std::string_view without_guard(std::string_view cell);

}  // namespace wordwarp::stats
