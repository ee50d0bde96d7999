#pragma once

#include <memory>
#include <span>
#include <string>

#include "concord/lines/lines.hpp"
#include "concord/lines/sort_spec.hpp"
#include "sort/keys.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

/// One output format. Threads may call it at once.
class Formatter {
 public:
  Formatter() = default;
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  virtual ~Formatter() = default;

  virtual void begin(std::string& /*out*/) const {}
  virtual void append(const Line& line, std::string& out) const = 0;
  virtual void end(std::string& /*out*/) const {}
};

/// What is to be written.
struct Listing {
  const Lines* lines;
  std::span<const std::uint64_t> order;
  std::span<const SortKey> keys;
  LineStyle style;

  [[nodiscard]] LineRequest request() const {
    return {style.context, style.format == LineFormat::kText || style.format == LineFormat::kHtml,
            style.format == LineFormat::kCsv || style.format == LineFormat::kXlsx};
  }
};

/// Makes the formatter for tsv, csv, jsonl or html.
std::unique_ptr<Formatter> make_table_formatter(const Listing& listing);
/// Aligned text. It looks at every line first, for the widths of the columns.
std::unique_ptr<Formatter> make_text_formatter(const Listing& listing, const Context& context);

void write_spreadsheet(const Listing& listing, const TextSink& sink, const Context& context);

/// Whether the text before the node stands to its right, as in Hebrew and Arabic.
bool reads_right_to_left(const Line& line, const Columns& columns);

/// Cuts a cell at the words that it is sorted by. `visit` gets each part with the number of its
/// sort key, or with -1 for the text between such words.
template <typename Visit>
void for_each_stretch(std::string_view cell, const Line& line, std::span<const SortKey> keys,
                      const Visit& visit) {
  for (const LineWord& word : line.words) {
    if (word.text.data() < cell.data() ||
        word.text.data() + word.text.size() > cell.data() + cell.size())
      continue;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      if (!keys[key].looks_at_word() || keys[key].offset != word.offset) continue;
      const auto before = static_cast<std::size_t>(word.text.data() - cell.data());
      visit(cell.substr(0, before), -1);
      visit(word.text, static_cast<int>(key));
      cell.remove_prefix(before + word.text.size());
      break;
    }
  }
  visit(cell, -1);
}

}  // namespace wordwarp::concord
