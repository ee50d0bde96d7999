#include "text/tables/metadata_table.hpp"

#include <algorithm>

#include "text/documents/lines.hpp"
#include "text/tables/table_reader.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

std::string key_of(std::string_view name) {
  std::string key = fold_case(trim(name));
  std::ranges::replace(key, '\\', '/');
  return key.starts_with("./") ? key.substr(2) : key;
}

std::size_t key_column(const Row& header) {
  for (const std::string_view names :
       {" file filename file_name path document doc arquivo ", " id doc_id text_id "}) {
    const auto found = std::ranges::find_if(
        header.cells, [&](const std::string& cell) { return is_among(key_of(cell), names); });
    if (found != header.cells.end()) return static_cast<std::size_t>(found - header.cells.begin());
  }
  return 0;
}

}  // namespace

MetadataTable MetadataTable::read(io::ByteStream text) {
  TableReader reader(std::move(text));
  MetadataTable table;
  table.name_ = reader.name();
  Row header;
  if (!reader.next(header)) return table;
  const std::size_t key = key_column(header);
  for (Row row; reader.next(row);) {
    table.by_key_[key_of(row.cells[key])] = table.rows_.size();
    Metadata& fields = table.rows_.emplace_back();
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (i != key) fields.emplace_back(trim(header.cells[i]), trim(row.cells[i]));
    }
  }
  return table;
}

std::vector<std::size_t> MetadataTable::rows_for(std::string_view document) const {
  const std::string key = key_of(document);
  const std::size_t last_slash = key.rfind('/') + 1;
  const std::size_t hash = std::min(key.find('#', last_slash), key.size());
  std::vector<std::size_t> rows;
  const auto try_key = [&](std::string_view candidate) {
    const auto found = by_key_.find(candidate);
    if (found != by_key_.end()) rows.push_back(found->second);
    return found != by_key_.end();
  };
  // The longest path wins, since files in different folders may share a name.
  const auto try_paths = [&](std::size_t end) {
    for (std::size_t at = 0; at <= last_slash; at = std::min(key.find('/', at), last_slash) + 1) {
      if (try_key(std::string_view(key).substr(at, end - at))) return true;
    }
    return false;
  };
  for (std::size_t end = hash; end > last_slash && end <= hash && !try_paths(end);)
    end = key.rfind('.', end - 1);
  if (hash < key.size() && !try_paths(key.size())) try_key(std::string_view(key).substr(hash + 1));
  return rows;
}

}  // namespace wordwarp::text
