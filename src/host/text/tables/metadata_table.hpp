#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "text/tables/records.hpp"

namespace wordwarp::text {

/// A table with a header, and a row that describes each document.
struct MetadataTable {
  /// Reads a delimited table or JSON, from valid UTF-8.
  static MetadataTable read(io::ByteStream text, ReadingLog& log);

  std::string name;
  std::vector<Record> rows;
  /// The columns that may name the documents, the likeliest first.
  std::vector<std::string> keys;
  /// The column in which pandas or R numbered the rows, if they did.
  std::string row_numbers;
};

/// A table's rows by the values of one column, in any letter case.
class RowsByKey {
 public:
  RowsByKey(const MetadataTable& table, const std::string& key);

  [[nodiscard]] std::optional<std::size_t> find(std::string_view value) const;

  /// The rows for a document, the more particular last. A row may give a record's id, or a file's
  /// path from any folder on, with or without its extension.
  [[nodiscard]] std::vector<std::size_t> rows_for(std::string_view document) const;

  /// The rows that are never found, because a later row has the same key.
  std::vector<std::size_t> replaced;

 private:
  std::map<std::string, std::size_t, std::less<>> by_key_;
};

}  // namespace wordwarp::text
