#include <fmt/core.h>

#include <algorithm>

#include "text/documents/format_reader.hpp"
#include "text/tables/table_reader.hpp"
#include "text/tables/text_column.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// A first row that holds prose is data.
bool is_header(const Row& row, const std::string& text_column) {
  const auto is_name = [&](const std::string& cell) {
    return is_usual_text_name(trim(cell)) || (!text_column.empty() && trim(cell) == text_column);
  };
  const auto is_prose = [](const std::string& cell) {
    return std::ranges::count(trim(cell), ' ') >= 3;
  };
  return std::ranges::any_of(row.cells, is_name) || std::ranges::none_of(row.cells, is_prose);
}

class CsvReader final : public FormatReader {
 public:
  CsvReader(io::ByteStream text, const FormatSetting& setting)
      : table_(std::move(text)), sink_(setting.sink) {
    if (table_.sample().empty()) return;
    const Row& first = table_.sample().front();
    has_header_ = is_header(first, setting.options->text_column);
    std::vector<std::size_t> bytes(first.cells.size());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const std::string_view name = has_header_ ? trim(first.cells[i]) : "";
      names_.push_back(name.empty() ? fmt::format("column{}", i + 1) : std::string(name));
      for (const Row& row : table_.sample()) bytes[i] += row.cells[i].size();
    }
    column_ = choose_text_column(table_.name(), names_, bytes, setting);
  }

  bool read_some() override {
    if (!table_.next(row_)) return false;
    // Files that were joined repeat the header, perhaps after a BOM.
    if (has_header_ &&
        std::ranges::equal(row_.cells, table_.sample().front().cells, {}, trim, trim))
      return true;
    Metadata metadata;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (i != column_) metadata.emplace_back(names_[i], trim(row_.cells[i]));
    }
    sink_->start_record(std::move(metadata));
    sink_->add_text(trim(row_.cells[column_]));
    return true;
  }

 private:
  TableReader table_;
  DocumentSink* sink_;
  bool has_header_ = false;
  std::vector<std::string> names_;
  std::size_t column_ = 0;
  Row row_;
};

}  // namespace

std::unique_ptr<FormatReader> open_csv(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<CsvReader>(std::move(text), setting);
}

}  // namespace wordwarp::text
