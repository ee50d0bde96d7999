#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/word_table.hpp"
#include "concord/indexing/segment_writer.hpp"
#include "text/reading/chunk.hpp"
#include "text/tables/metadata_table.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {

/// The attributes of documents or of other regions, while a segment is built.
class AttributeRows {
 public:
  void add_row(const text::Metadata& attributes);
  /// A table's value replaces the file's own. `names` are those of the rows' documents. Returns
  /// which of the table's rows describe any.
  std::vector<bool> apply(const text::MetadataTable& table, const base::WordList& names);
  /// `known` are the names of the attributes that the index has, and the new ones join them.
  void write(const std::string& prefix, std::vector<std::string>& known, SegmentWriter& out) const;

 private:
  struct Pair {
    std::uint32_t attribute;
    std::uint32_t value;
  };

  /// For the row that is not finished yet.
  void set(const text::Metadata& attributes);

  base::WordTable names_;
  base::WordTable values_;
  std::vector<std::uint64_t> starts_{0};
  std::vector<Pair> pairs_;
};

}  // namespace wordwarp::concord
