#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/word_table.hpp"
#include "concord/indexing/segment_writer.hpp"
#include "io/spool.hpp"
#include "text/reading/chunk.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {

/// The attributes of documents or of other regions, while a segment is built.
class AttributeRows {
 public:
  AttributeRows() = default;
  /// Past the budget, the rows go to a temporary file.
  AttributeRows(std::uint64_t memory_bytes, std::string folder)
      : memory_bytes_(memory_bytes), folder_(std::move(folder)) {}

  void add_row(const text::Metadata& attributes);
  /// Each row's value, which may be empty; nothing if no row has the attribute.
  [[nodiscard]] std::vector<std::string_view> values_of(const std::string& name) const;
  /// Adds `more(row)` to each row, in place of the values that it has under those names.
  void extend(const std::function<text::Metadata(std::size_t)>& more);
  /// `known` lists the attributes that the index has already. New ones are appended to it.
  void write(const std::string& prefix, std::vector<std::string>& known, SegmentWriter& out) const;

 private:
  struct Pair {
    std::uint32_t attribute;
    std::uint32_t value;
  };

  /// These set values in the row that is being built.
  void set(const text::Metadata& attributes);
  void set(Pair pair);
  void finish_row();
  [[nodiscard]] static std::vector<Pair> read(const io::Spool* pairs, base::Stretch places);

  std::uint64_t memory_bytes_ = UINT64_MAX;
  std::string folder_;
  base::WordTable names_;
  base::WordTable values_;
  std::vector<std::uint64_t> starts_{0};
  std::unique_ptr<io::Spool> pairs_;
  std::vector<Pair> row_;
  /// Where each attribute last stood in a row.
  std::vector<std::uint32_t> places_;
  /// Names as the files spelled them, and the attribute that each spelling stands for.
  base::WordTable written_names_;
  std::vector<std::uint32_t> attributes_;
};

}  // namespace wordwarp::concord
