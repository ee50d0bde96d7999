#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concord/lines/sort_spec.hpp"

namespace wordwarp::concord {

struct Columns {
  std::vector<std::string> names;
  std::size_t left = 0;
  std::size_t node = 0;
  std::size_t right = 0;
  /// The columns whose cells are written as numbers in JSON and spreadsheets.
  std::vector<std::size_t> numeric;
};

/// A word of a line: `offset` is as for a `SortKey`, and `text` lies in one of the cells.
struct LineWord {
  int offset;
  std::string_view text;
};

/// One line's text, valid until the same object is filled again.
struct Line {
  std::vector<std::string_view> cells;
  std::vector<LineWord> words;
  std::string storage;
  std::vector<std::string> details;
};

struct LineRequest {
  int context = 10;
  bool with_words = false;
  /// Otherwise tabs and line breaks become spaces. Only a file's own cells ever keep them.
  bool may_keep_breaks = false;
};

struct Sense {
  /// Groups count from 1, the largest first. Lines with no known word around them form the last.
  std::uint16_t group = 0;
  /// The line's distance from its group's centre.
  std::uint16_t distance = 0;
};

/// Concordance lines as they stand before sorting: the hits in an index, or the rows of a file.
/// Threads may call it at once.
class Lines {
 public:
  Lines() = default;
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  virtual ~Lines() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Keeps only these rows, which rise.
  virtual void keep(std::span<const std::uint64_t> rows) = 0;
  /// The row's place in the corpus or the file, which `keep` does not change.
  [[nodiscard]] virtual std::uint64_t identity(std::uint64_t row) const = 0;
  [[nodiscard]] virtual std::uint64_t document(std::uint64_t row) const = 0;

  /// Only lines that were grouped by sense have one.
  [[nodiscard]] virtual Sense sense(std::uint64_t /*row*/) const { return {}; }

  /// Returns a function that gives a row's value under a named key. Only an index's lines have such
  /// keys.
  [[nodiscard]] virtual std::function<std::uint32_t(std::uint64_t)> named_ranks(
      const SortKey& /*key*/) const {
    return {};
  }

  /// The words in the longest node. Shorter nodes are padded, so that R1 has one offset in every
  /// row.
  [[nodiscard]] virtual std::size_t node_words() const = 0;
  [[nodiscard]] virtual std::uint32_t ranks() const = 0;
  /// For each row and each offset in turn: the word's place in the alphabet, from 1 to `ranks()`,
  /// or 0 if there is no word.
  virtual void fetch_ranks(std::span<const std::uint64_t> rows, std::span<const int> offsets,
                           std::uint32_t* values) const = 0;

  [[nodiscard]] virtual const Columns& columns() const = 0;
  /// A sentence on how the lines came about, for an exported table to carry. It may be empty.
  [[nodiscard]] virtual std::string method() const { return {}; }
  /// `upcoming` are the rows that will be asked for next, if any.
  virtual void fill(std::uint64_t row, std::span<const std::uint64_t> upcoming,
                    const LineRequest& request, Line& line) const = 0;
};

/// Writes the text with each tab, CR, LF or CRLF as one space, and returns where it ends.
inline char* copy_flattened(std::string_view text, char* out) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '\r' && at + 1 < text.size() && text[at + 1] == '\n') continue;
    *out++ = byte == '\t' || byte == '\n' || byte == '\r' ? ' ' : byte;
  }
  return out;
}

}  // namespace wordwarp::concord
