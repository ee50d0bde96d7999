#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "vectors/fasttext_format.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

constexpr std::uint64_t kMostInt32 = std::numeric_limits<std::int32_t>::max();

template <typename Value>
void put(OutputFile& file, const Value& value) {
  file.write(base::bytes_of(std::array{value}));
}

/// Where counts are not known, falling ones keep the words in order.
std::uint64_t count_of_word(const Table& table, std::size_t id) {
  return table.origin.counts.empty() ? table.words.size() - id : table.origin.counts[id];
}

fasttext::Settings settings_of(const Table& table) {
  const Origin& origin = table.origin;
  const SubwordOptions subwords =
      table.subwords ? table.subwords->options : SubwordOptions{0, 0, 0};
  return {
      .dim = static_cast<std::int32_t>(table.rows.columns()),
      .window = origin.window,
      .epochs = origin.epochs,
      .min_count = origin.min_count > 0
                       ? origin.min_count
                       : static_cast<std::int32_t>(
                             std::min(kMostInt32, count_of_word(table, table.words.size() - 1))),
      .negative = origin.negative > 0 ? origin.negative : origin.unused_negative,
      .word_ngrams = 1,
      .loss = origin.negative > 0 ? fasttext::kNegativeSampling : fasttext::kHierarchicalSoftmax,
      .model = origin.cbow ? fasttext::kCbow : fasttext::kSkipGram,
      .buckets = static_cast<std::int32_t>(subwords.buckets),
      .shortest = subwords.shortest,
      .longest = subwords.longest,
      .rate_update_interval = 100,
      .sample = origin.sample};
}

void write_dictionary(const Table& table, OutputFile& file) {
  const auto words = static_cast<std::int32_t>(table.words.size());
  put(file, std::array<std::int32_t, 3>{words, words, 0});  // Entries, words and labels.
  put(file, std::max<std::uint64_t>(table.origin.tokens, words));
  put(file, std::int64_t{-1});  // No pruning.
  for (std::size_t id = 0; id < table.words.size(); ++id) {
    if (table.words.words()[id].find('\0') != std::string_view::npos)
      throw OutputError(fmt::format("the word of row {} holds a zero byte, as fastText's cannot",
                                    format_count(id + 1)));
    file.write(table.words.words()[id]);
    put(file, '\0');
    put(file, count_of_word(table, id));
    put(file, std::uint8_t{0});  // A word, not a label.
  }
}

/// `row_at` is called for each row in turn, and returns nothing for one of zeros.
template <typename RowAt>
void write_matrix(std::uint64_t rows, std::uint64_t columns, const RowAt& row_at, OutputFile& file,
                  const Context& context) {
  put(file, std::uint8_t{0});  // Not quantised.
  put(file, std::array{rows, columns});
  const std::vector<float> zeros(columns);
  for (std::uint64_t row = 0; row < rows; ++row) {
    if (row % 4096 == 0) base::report_progress(context, {"saving", "rows", row, rows});
    const std::span<const float> values = row_at(row);
    file.write(base::bytes_of(values.empty() ? zeros : values));
  }
}

}  // namespace

void write_fasttext(const Table& table, OutputFile& file, const Context& context) {
  const std::size_t words = table.words.size();
  const Subwords* subwords = table.subwords ? &*table.subwords : nullptr;
  const std::uint64_t rows = words + (subwords != nullptr ? subwords->options.buckets : 0);
  if (rows > kMostInt32) {
    throw OutputError(fmt::format(
        "fastText's format holds {} rows, and this model has {}; choose --format word2vec",
        format_count(kMostInt32), format_count(rows)));
  }
  put(file, std::array{fasttext::kMagic, fasttext::kVersion});
  put(file, settings_of(table));
  write_dictionary(table, file);

  std::size_t next = 0;
  const auto input_row = [&](std::uint64_t row) -> std::span<const float> {
    if (subwords == nullptr) return table.rows.row(row);
    if (row < words) return subwords->rows.row(subwords->word_rows[row]);
    if (next == subwords->bucket_rows.size() || subwords->bucket_rows[next].bucket != row - words)
      return {};
    return subwords->rows.row(subwords->bucket_rows[next++].row);
  };
  const auto output_row = [&](std::uint64_t row) {
    return table.origin.output ? table.origin.output->rows.row(row) : std::span<const float>();
  };
  write_matrix(rows, table.rows.columns(), input_row, file, context);
  write_matrix(words, table.rows.columns(), output_row, file, context);
}

}  // namespace wordwarp::vectors
