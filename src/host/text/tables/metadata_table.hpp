#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_stream.hpp"
#include "text/reading/chunk.hpp"

namespace wordwarp::text {

/// A table with a header, and a row that describes each document.
class MetadataTable {
 public:
  /// Takes valid UTF-8.
  static MetadataTable read(io::ByteStream text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] const Metadata& row(std::size_t number) const { return rows_[number]; }

  /// The rows for a document, the more particular last. A row may give a record's id, or a file's
  /// path from any folder on, with or without its extension and in any letter case.
  [[nodiscard]] std::vector<std::size_t> rows_for(std::string_view document) const;

 private:
  std::string name_;
  std::vector<Metadata> rows_;
  std::map<std::string, std::size_t, std::less<>> by_key_;
};

}  // namespace wordwarp::text
