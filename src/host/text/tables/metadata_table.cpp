#include "text/tables/metadata_table.hpp"

#include <algorithm>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

std::string key_of(std::string_view name) {
  std::string key = fold_case(trim(name));
  std::ranges::replace(key, '\\', '/');
  return key.starts_with("./") ? key.substr(2) : key;
}

constexpr std::array<std::string_view, 2> kKeyNames{
    " file filename file_name path document doc arquivo ", " id doc_id text_id "};

bool is_key_name(std::string_view name) {
  return std::ranges::any_of(kKeyNames, [&](auto names) { return is_among(key_of(name), names); });
}

/// pandas and R number the rows in a first column that has no name.
bool is_row_number(const std::vector<Record>& rows) {
  const auto& [name, first] = rows[0].fields[0];
  std::size_t number = first == "0" ? 0 : 1;
  return name == "column1" && std::ranges::all_of(rows, [&](const Record& row) {
           return row.fields[0].second == std::to_string(number++);
         });
}

}  // namespace

MetadataTable MetadataTable::read(io::ByteStream text, ReadingLog& log) {
  const bool is_json = starts_as_json(text.peek(256));
  const std::unique_ptr<Records> records =
      is_json ? read_json(std::move(text), is_key_name, log)
              : read_table(
                    std::move(text), {.is_header = has_name(is_key_name), .pads_short_rows = true},
                    [](const TableReader&) { return true; }, log);
  MetadataTable table{records->name()};
  std::vector<std::string> names = records->names();
  for (Record row; records->next(row);) {
    if (!row.fields.empty()) table.rows.push_back(row);
  }
  if (names.empty()) return table;
  for (const std::string_view usual : kKeyNames) {
    std::ranges::copy_if(names, std::back_inserter(table.keys),
                         [&](const std::string& name) { return is_among(key_of(name), usual); });
  }
  if (names.size() > 1 && is_row_number(table.rows)) {
    table.row_numbers = names[0];
    table.keys.push_back(names[1]);
  }
  table.keys.push_back(names[0]);
  return table;
}

RowsByKey::RowsByKey(const MetadataTable& table, const std::string& key) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::string* value = table.rows[row].find(key);
    if (value == nullptr || value->empty()) continue;
    const auto [entry, is_new] = by_key_.emplace(key_of(*value), row);
    if (!is_new) replaced.push_back(std::exchange(entry->second, row));
  }
}

std::optional<std::size_t> RowsByKey::find(std::string_view value) const {
  const auto found = by_key_.find(key_of(value));
  return found != by_key_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::size_t> RowsByKey::rows_for(std::string_view document) const {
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
