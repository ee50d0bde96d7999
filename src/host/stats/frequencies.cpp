#include <fmt/core.h>

#include "stats/word_job.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {

List List::frequencies(const Index& index, const ListOptions& options, const Context& context) {
  const concord::Subcorpus subcorpus = stats::subcorpus_for(index.data(), options, context);
  stats::ListData list("word", {}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  stats::set_frequency_rows(list, stats::Lexicon::of(index.data(), options, context), subcorpus,
                            column, options, context);
  list.title = "Frequencies";
  list.method = fmt::format("{} in {}", count_of(subcorpus.tokens(), "token"),
                            count_of(subcorpus.documents().size(), "document"));
  return {std::move(list), index};
}

}  // namespace wordwarp
