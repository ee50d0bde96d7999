#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_stream.hpp"

/// The rows of word2vec's and GloVe's files: finding them, which is quick and must be done in
/// order, and reading their values, which threads can share.
namespace wordwarp::vectors {

struct RowFormat {
  std::size_t dim = 0;
  bool is_text = false;
  char line_end = '\n';
  /// The number of rows that the header announces. GloVe's files have no header.
  std::uint64_t rows = kUnknownRows;

  static constexpr std::uint64_t kUnknownRows = UINT64_MAX;
};

/// Passes over any header. UTF-16 is turned into UTF-8 from here on.
RowFormat read_row_format(io::ByteStream& stream);

/// Cuts a stream into blocks of whole rows.
class RowCutter {
 public:
  RowCutter(io::ByteStream& stream, const RowFormat& format) : stream_(&stream), format_(format) {}

  struct Block {
    std::string bytes;
    std::vector<std::string_view> rows;
    /// Whether the stream has bytes left that make no whole row.
    bool is_cut = false;
  };
  /// Reads up to `most` rows into the block, which has none at the end of the stream.
  void next(Block& block, std::uint64_t most);

 private:
  /// Returns the bytes after the last row that it took.
  std::string_view find_rows(std::string_view bytes, std::uint64_t most,
                             std::vector<std::string_view>& rows) const;

  io::ByteStream* stream_;
  RowFormat format_;
  std::string carried_;
  bool has_ended_ = false;
};

struct ParsedRow {
  std::string_view word;
  /// Empty, or what is wrong with the row.
  std::string problem;
};
ParsedRow parse_row(std::string_view row, const RowFormat& format, std::span<float> values);

}  // namespace wordwarp::vectors
