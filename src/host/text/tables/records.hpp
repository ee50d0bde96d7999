#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "io/byte_stream.hpp"
#include "text/reading/chunk.hpp"
#include "text/reading/reading_log.hpp"
#include "text/tables/table_reader.hpp"

namespace wordwarp::text {

/// A row of a table or an object in JSON. A column with no name is `column1` and so on.
struct Record {
  std::size_t line = 0;
  /// The values are trimmed. Fields that a short row lacks are left out.
  Metadata fields;

  /// Returns a field's value, or null if the record has no such field.
  [[nodiscard]] const std::string* find(std::string_view name) const;
};

/// Whether a field of that name is one that the reader is looking for.
using NameTest = std::function<bool(std::string_view)>;

/// Reads a table or JSON as a series of records.
class Records {
 public:
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;
  virtual ~Records() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The first few records that `next` has yet to give.
  const std::deque<Record>& sample();
  /// The names of the sample's fields, in order of appearance.
  std::vector<std::string> names();
  /// False at the end.
  bool next(Record& record);

 protected:
  explicit Records(std::string name) : name_(std::move(name)) {}
  virtual bool read(Record& record) = 0;

 private:
  std::string name_;
  std::deque<Record> ahead_;
};

/// Reads a delimited table. `starts_with_header` is asked if the table's kind cannot tell whether
/// it has a header.
std::unique_ptr<Records> read_table(
    io::ByteStream text, const TableKind& kind,
    const std::function<bool(const TableReader&)>& starts_with_header, ReadingLog& log);

/// Reads JSON Lines, arrays, records inside a wrapper, and each of pandas' layouts. Inner objects
/// give fields such as `outer.inner`, the strings of an array are joined, and a bare string is
/// `text`.
std::unique_ptr<Records> read_json(io::ByteStream text, NameTest is_wanted, ReadingLog& log);

/// Whether text that starts so is an array or an object of JSON.
bool starts_as_json(std::string_view head);

/// Makes a `TableKind::is_header` that accepts a row if any of its cells is a wanted name.
std::function<bool(const Row&)> has_name(NameTest is_wanted);

}  // namespace wordwarp::text
