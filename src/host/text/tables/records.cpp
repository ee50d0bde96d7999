#include "text/tables/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace wordwarp::text {
namespace {

class TableRecords final : public Records {
 public:
  TableRecords(io::ByteStream text, const TableKind& kind,
               const std::function<bool(const TableReader&)>& starts_with_header, ReadingLog& log)
      : Records(text.name()), table_(std::move(text), kind, log), log_(&log) {
    if (table_.width() == 0) return;
    if ((table_.has_header() || starts_with_header(table_)) && table_.next(header_) &&
        !table_.has_header())
      log.add({Severity::kNote, "took ", " for a header"}, name(), header_.line);
    std::set<std::string> taken;
    for (std::size_t i = 0; i < table_.width(); ++i) {
      std::string own(header_.cells.empty() ? "" : trim(header_.cells[i]));
      if (own.empty()) own = fmt::format("column{}", i + 1);
      names_.push_back(taken.insert(own).second ? own : fmt::format("{}_{}", own, i + 1));
    }
  }

 private:
  bool read(Record& record) override {
    if (names_.empty() || !table_.next(row_)) return false;
    // Files that were joined repeat the header, perhaps after a BOM.
    while (std::ranges::equal(row_.cells, header_.cells, {}, trim, trim)) {
      log_->add({Severity::kNote, "took ", " for a repeat of the header"}, name(), row_.line);
      if (!table_.next(row_)) return false;
    }
    record.line = row_.line;
    record.fields.resize(row_.written_cells);
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      record.fields[i].first = names_[i];
      record.fields[i].second = trim(row_.cells[i]);
    }
    return true;
  }

  TableReader table_;
  ReadingLog* log_;
  Row header_;
  std::vector<std::string> names_;
  Row row_;
};

}  // namespace

const std::string* Record::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Metadata::value_type::first);
  return found == fields.end() ? nullptr : &found->second;
}

const std::deque<Record>& Records::sample() {
  constexpr std::size_t kMostRecords = 100;
  constexpr std::size_t kMostBytes = std::size_t{1} << 20;
  if (!ahead_.empty()) return ahead_;
  std::size_t bytes = 0;
  for (Record record; ahead_.size() < kMostRecords && bytes < kMostBytes && read(record);) {
    bytes += bytes_in(record.fields);
    ahead_.push_back(std::move(record));
    record = {};
  }
  return ahead_;
}

std::vector<std::string> Records::names() {
  std::vector<std::string> all;
  std::set<std::string_view> seen;
  for (const Record& record : sample()) {
    for (const auto& [field, value] : record.fields) {
      if (seen.insert(field).second) all.push_back(field);
    }
  }
  return all;
}

bool Records::next(Record& record) {
  if (ahead_.empty()) return read(record);
  record = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

std::unique_ptr<Records> read_table(
    io::ByteStream text, const TableKind& kind,
    const std::function<bool(const TableReader&)>& starts_with_header, ReadingLog& log) {
  return std::make_unique<TableRecords>(std::move(text), kind, starts_with_header, log);
}

std::function<bool(const Row&)> has_name(NameTest is_wanted) {
  return [is_wanted = std::move(is_wanted)](const Row& row) {
    return std::ranges::any_of(row.cells, [&](const std::string& cell) {
      return cell.size() < 200 && is_wanted(trim(cell));
    });
  };
}

}  // namespace wordwarp::text
