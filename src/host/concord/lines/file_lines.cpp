#include "concord/lines/file_lines.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/word_table.hpp"
#include "concord/indexing/form_key.hpp"
#include "concord/lines/exported_table.hpp"
#include "sort/keys.hpp"
#include "text/collation.hpp"
#include "text/tokens/tokenizer.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::concord {
namespace {

class FileLines final : public Lines {
 public:
  FileLines(ExportedTable table, const TextOptions& options, const std::string& locale,
            const Context& context)
      : table_(std::move(table)),
        width_(table_.columns.names.size()),
        rows_(sort::row_numbers(0, table_.cells.size() / width_)) {
    text::Tokenizer tokenizer(options);
    base::WordTable types;
    for (const std::uint64_t row : rows_) {
      if (row % 4096 == 0) base::report_progress(context, {"reading", "lines", row, rows_.size()});
      for (const std::size_t column : parts()) {
        const text::Chunk chunk(table_.cells[(row * width_) + column]);
        for (const text::Token token : tokenizer.split(chunk)) {
          words_.push_back({token, types.intern(type_of_token(token.in(chunk.text()), options))});
        }
        part_starts_.push_back(words_.size());
      }
      node_words_ = std::max(node_words_, part(row, 1).size());
    }
    const std::vector<std::uint32_t> ranks = text::collation_ranks(
        types.size(), [&](std::size_t id) { return types.words()[id]; }, locale, context);
    for (Word& word : words_) word.rank = ranks[word.rank] + 1;
    ranks_ = static_cast<std::uint32_t>(ranks.size());
  }

  [[nodiscard]] std::uint64_t size() const override { return rows_.size(); }
  void keep(std::span<const std::uint64_t> rows) override {
    for (std::size_t i = 0; i < rows.size(); ++i) rows_[i] = rows_[rows[i]];
    rows_.resize(rows.size());
  }
  [[nodiscard]] std::uint64_t identity(std::uint64_t row) const override { return rows_[row]; }
  [[nodiscard]] std::uint64_t document(std::uint64_t /*row*/) const override { return 0; }
  [[nodiscard]] std::size_t node_words() const override { return node_words_; }
  [[nodiscard]] std::uint32_t ranks() const override { return ranks_; }
  [[nodiscard]] const Columns& columns() const override { return table_.columns; }

  void fetch_ranks(std::span<const std::uint64_t> rows, std::span<const int> offsets,
                   std::uint32_t* values) const override {
    for (const std::uint64_t row : rows) {
      for (const int offset : offsets) {
        const std::size_t side =
            offset < 0 ? 0
                       : 1 + static_cast<std::size_t>(std::cmp_greater_equal(offset, node_words_));
        const std::span<const Word> words = part(rows_[row], side);
        const auto at = static_cast<std::size_t>(offset - first_offset(side, words.size()));
        *values++ = at < words.size() ? words[at].rank : 0;
      }
    }
  }

  void fill(std::uint64_t row, std::span<const std::uint64_t> /*upcoming*/,
            const LineRequest& request, Line& line) const override {
    line.cells.clear();
    line.words.clear();
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < width_; ++i)
      bytes += line.cells.emplace_back(table_.cells[(rows_[row] * width_) + i]).size();
    if (request.with_words) {  // The formats that mark words show any break as a space themselves.
      list_words(rows_[row], line);
    } else if (!request.may_keep_breaks) {
      line.storage.resize(bytes);
      char* out = line.storage.data();
      for (std::string_view& cell : line.cells) {
        const char* begin = std::exchange(out, copy_flattened(cell, out));
        cell = std::string_view(begin, static_cast<std::size_t>(out - begin));
      }
    }
  }

 private:
  struct Word {
    text::Token token;
    std::uint32_t rank;
  };

  [[nodiscard]] std::array<std::size_t, 3> parts() const {
    return {table_.columns.left, table_.columns.node, table_.columns.right};
  }

  /// The words of a row's left (0), node (1) or right (2).
  [[nodiscard]] std::span<const Word> part(std::uint64_t row, std::size_t side) const {
    const std::uint64_t* starts = &part_starts_[(3 * row) + side];
    return std::span(words_).subspan(starts[0], starts[1] - starts[0]);
  }

  [[nodiscard]] int first_offset(std::size_t side, std::size_t words) const {
    return side == 0 ? -static_cast<int>(words) : static_cast<int>((side - 1) * node_words_);
  }

  void list_words(std::uint64_t row, Line& line) const {
    for (std::size_t side = 0; side < 3; ++side) {
      int offset = first_offset(side, part(row, side).size());
      for (const Word& word : part(row, side))
        line.words.push_back({offset++, word.token.in(line.cells[parts()[side]])});
    }
  }

  ExportedTable table_;
  std::size_t width_;
  sort::Order rows_;
  std::vector<Word> words_;
  std::vector<std::uint64_t> part_starts_{0};
  std::size_t node_words_ = 1;
  std::uint32_t ranks_ = 0;
};

}  // namespace

std::unique_ptr<Lines> read_lines_file(const std::string& path, const LinesFileOptions& options,
                                       const std::string& locale, const Context& context) {
  return std::make_unique<FileLines>(read_exported_table(path, options, context), options.text,
                                     locale, context);
}

}  // namespace wordwarp::concord
