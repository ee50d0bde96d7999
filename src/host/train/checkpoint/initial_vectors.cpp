#include "train/checkpoint/initial_vectors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vectors/table.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

void copy_buckets(const Job& job, const vectors::Subwords& given) {
  const auto [shortest, longest, buckets] = job.options->subwords.value_or(given.options);
  if (shortest != given.options.shortest || longest != given.options.longest ||
      buckets != given.options.buckets) {
    return tell(*job.context, Severity::kNote,
                fmt::format("--init gives no n-grams, as it has --subwords {}-{} --buckets {}",
                            given.options.shortest, given.options.longest, given.options.buckets));
  }
  for (const auto [bucket, row] : job.layout->bucket_rows()) {
    const auto found =
        std::ranges::lower_bound(given.bucket_rows, bucket, {}, &vectors::BucketRow::bucket);
    if (found != given.bucket_rows.end() && found->bucket == bucket)
      std::ranges::copy(given.rows.row(found->row), job.weights->input.row(row).begin());
  }
}

/// A word is the mean of its pieces, so its own row makes up for what its n-grams lack.
void set_word(const Job& job, std::uint32_t word, std::span<const float> vector) {
  const WordLists pieces = job.layout->rows().pieces;
  const std::uint32_t count = pieces.exist() ? pieces.size_of(word) : 1;
  const std::span<float> own = job.weights->input.row(job.layout->own_row(word));
  std::ranges::transform(vector, own.begin(),
                         [&](float value) { return value * static_cast<float>(count); });
  for (std::uint32_t piece = 1; piece < count; ++piece)
    std::ranges::transform(own, job.weights->input.row(pieces.of(word)[piece]), own.begin(),
                           std::minus());
}

}  // namespace

void start_from_vectors(const Job& job, const base::WordList& words, const Vectors& vectors) {
  const vectors::Table& table = vectors.table();
  if (table.subwords) copy_buckets(job, *table.subwords);
  const bool has_outputs = table.origin.output && table.origin.negative > 0 &&
                           job.options->negative > 0 && !has_position_blocks(*job.options);
  std::size_t found = 0;
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    const std::optional<std::size_t> id = vectors.find(words[word]);
    if (!id) continue;
    ++found;
    set_word(job, word, vectors.row(*id));
    if (has_outputs)
      std::ranges::copy(table.origin.output->rows.row(*id),
                        job.layout->word_output(*job.weights, word, 0).begin());
  }
  if (found == 0)
    throw InputError("--init has none of the corpus's words; check --lowercase and --tokenize");
  tell(*job.context, found < words.size() / 2 ? Severity::kWarning : Severity::kNote,
       fmt::format("--init has {} of the corpus's {}", format_count(found),
                   count_of(words.size(), "word")));
}

}  // namespace wordwarp::training
