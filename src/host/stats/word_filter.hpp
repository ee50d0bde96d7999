#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "concord/query/value_matcher.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

/// The stop words and the pattern of a list.
class WordFilter {
 public:
  /// `spelling` is how the words were normalised. The options' locale has been settled.
  WordFilter(const ListOptions& options, const TextOptions& spelling, bool folds_case);

  [[nodiscard]] bool is_stopped(std::string_view word) const;
  [[nodiscard]] bool lists(std::string_view word) const {
    return !word.empty() && !is_stopped(word) && (!pattern_ || pattern_->matches(word));
  }

 private:
  std::string locale_;
  base::WordTable stopped_;
  std::optional<concord::ValueMatcher> pattern_;
};

}  // namespace wordwarp::stats
