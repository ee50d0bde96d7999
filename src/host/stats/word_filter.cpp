#include "stats/word_filter.hpp"

#include <array>

#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::stats {

WordFilter::WordFilter(const ListOptions& options, const TextOptions& spelling, bool folds_case)
    : locale_(options.locale) {
  for (const std::string& word : options.stop_words) {
    if (!text::is_utf8(word)) throw UsageError("a stop word is not UTF-8");
    stopped_.intern(text::fold_case(text::normalize(word, spelling), locale_));
  }
  if (options.pattern.empty()) return;
  const concord::QueryText source{options.pattern, "--pattern", "for wildcards, use --word"};
  source.check();
  const concord::Comparison comparison{.pattern = options.pattern,
                                       .ignore_case = folds_case,
                                       .has_dotless_i = folds_case && text::has_dotless_i(locale_)};
  pattern_.emplace(std::array{&comparison}, spelling, source);
}

bool WordFilter::is_stopped(std::string_view word) const {
  return stopped_.size() > 0 && stopped_.find(text::fold_case(word, locale_));
}

}  // namespace wordwarp::stats
