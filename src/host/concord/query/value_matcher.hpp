#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "concord/query/syntax.hpp"
#include "wordwarp/text_options.hpp"

namespace re2 {
class RE2;
}

namespace wordwarp::concord {

/// The one text that a pattern matches, if the pattern has no operator.
std::optional<std::string> literal_of(const Comparison& comparison);

/// A pattern that stands for just this text, to be put in double quotes.
std::string pattern_for(std::string_view literal);

/// Splits a value such as "Case=Nom|Number=Sing" at its bars.
std::vector<std::string_view> members_of(std::string_view set);

/// Whether a whole value fits any of some patterns that have the same flags. Threads may share it.
class ValueMatcher {
 public:
  /// `spelling` is how the values were normalised.
  ValueMatcher(std::span<const Comparison* const> comparisons, const TextOptions& spelling,
               const QueryText& source);

  [[nodiscard]] bool matches(std::string_view value) const;

 private:
  [[nodiscard]] bool matches_whole(std::string_view value) const;
  [[nodiscard]] std::shared_ptr<const re2::RE2> compile(const std::string& pattern,
                                                        std::size_t offset,
                                                        const QueryText& source) const;

  bool ignore_case_;
  bool ignore_accents_;
  bool has_dotless_i_;
  Comparison::Members members_;
  base::WordTable literals_;
  std::shared_ptr<const re2::RE2> regex_;
};

}  // namespace wordwarp::concord
