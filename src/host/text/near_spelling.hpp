#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wordwarp::text {

/// Finds the words that someone may have meant. Case and accents count for nothing.
class NearSpelling {
 public:
  explicit NearSpelling(std::string_view typed);

  /// Counts the insertions, deletions, replacements and swaps of neighbours between the typed word
  /// and `word`. Returns nothing if they are too many.
  std::optional<std::size_t> edits_to(std::string_view word);

 private:
  std::u32string typed_;
  std::u32string word_;
  std::vector<std::size_t> table_;
};

}  // namespace wordwarp::text
