#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "concord/index_format.hpp"
#include "io/container.hpp"
#include "text/documents/metadata_table.hpp"

namespace wordwarp::concord {

/// The metadata of the documents, while an index is built.
class DocumentFields {
 public:
  void add_document(const text::Metadata& metadata);
  /// A table's value replaces the file's own. Rows that describe no document get a warning.
  void apply(const text::MetadataTable& table, const base::WordList& names, const Context& context);
  void write(io::ContainerWriter& out) const;

 private:
  /// For the document that is not finished yet.
  void set(const text::Metadata& metadata);
  void finish_document() { starts_.push_back(entries_.size() * sizeof(FieldEntry)); }

  base::WordTable fields_;
  base::WordTable values_;
  std::vector<std::uint64_t> starts_{0};
  std::vector<FieldEntry> entries_;
};

/// As two sections.
void write_list(const base::WordList& list, io::ContainerWriter& out);

}  // namespace wordwarp::concord
