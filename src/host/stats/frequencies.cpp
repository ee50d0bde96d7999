#include <fmt/core.h>

#include "stats/word_rows.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {

List List::frequencies(const Index& index, const ListOptions& options, const Context& context) {
  const concord::Subcorpus subcorpus(index.data(), options.where, context);
  stats::ListData list("word", {}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  const stats::Lexicon lexicon(index.data(), options, context);
  std::vector<stats::WordCount> counts = stats::count_words(lexicon, subcorpus, context);
  std::vector<std::uint32_t> ids = stats::listed_words(lexicon, counts, options);
  stats::set_word_rows(list, {lexicon.words(), std::move(counts)}, std::move(ids), column, options,
                       context);
  list.method = fmt::format("{} in {}", count_of(subcorpus.tokens(), "token"),
                            count_of(subcorpus.documents().size(), "document"));
  return List(std::move(list));
}

}  // namespace wordwarp
