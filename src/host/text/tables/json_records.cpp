#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "text/tables/json_cursor.hpp"
#include "text/tables/records.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

/// One member of an object that has been set aside, and whose layout is not known yet.
struct Member {
  std::string key;
  base::Stretch bytes;
  std::size_t line;
  /// The first byte of its value, and that of the first thing inside.
  char opener;
  char inner;

  [[nodiscard]] bool is_container() const { return opener == '[' || opener == '{'; }
  [[nodiscard]] bool holds_records() const { return opener == '[' && inner == '{'; }
};

/// The items of an array or an object, in turn.
struct Items {
  JsonCursor cursor;
  char closer;
  /// The column's name, if the items are those of a column.
  std::string name;
};

bool is_number(std::string_view key) {
  return !key.empty() && key.find_first_not_of("0123456789") == std::string_view::npos;
}

class JsonRecords final : public Records {
 public:
  JsonRecords(io::ByteStream text, NameTest is_wanted, ReadingLog& log)
      : Records(text.name()), top_(std::move(text)), is_wanted_(std::move(is_wanted)), log_(&log) {}

 private:
  bool read(Record& record) override {
    record.fields.clear();
    while (!(are_columns_ ? read_across(record) : read_down(record))) {
      while (open_arrays_ > 0 && !top_.next_item(']', key_)) --open_arrays_;
      const char opener = top_.peek();
      if (opener == 0 && open_arrays_ == 0) return false;
      if (opener == '[' && (open_arrays_ == 0 || top_.peek_second() == '{') &&
          !is_line_of_words()) {
        top_.take('[');
        ++open_arrays_;
      } else if (opener == '{' && open_arrays_ == 0 && !has_line_records_) {
        set_aside();
      } else {
        take_record(top_, record, has_line_records_ && open_arrays_ == 0);
        return true;
      }
    }
    return true;
  }

  bool is_line_of_words() { return has_line_records_ && top_.peek_second() == '"'; }

  /// An array of nothing but strings is one text, and any other is a row.
  void take_record(JsonCursor& from, Record& record, bool is_on_one_line = false) {
    const bool is_array = from.peek() == '[';
    record.line = from.line();
    const std::string first = "column1";
    const bool is_row = is_array && (!columns_.empty() || from.peek_second() != '"');
    if (is_array && !is_row && !is_on_one_line)
      log_->add({Severity::kNote, "took each array of strings in ", " for one text"}, name());
    const std::span<const std::string> names = columns_.empty() ? std::span(&first, 1) : columns_;
    from.take_fields("", is_row ? names : names.first(0), record, *log_, is_on_one_line);
  }

  bool read_down(Record& record) {
    while (!items_.empty() && !items_[0].cursor.next_item(items_[0].closer, key_))
      items_.pop_front();
    if (items_.empty()) return false;
    if (items_[0].closer == '}') record.fields.emplace_back("id", key_);
    take_record(items_[0].cursor, record);
    return true;
  }

  bool read_across(Record& record) {
    std::string first_key;
    std::size_t ended = 0;
    for (auto& [cursor, closer, column] : items_) {
      if (!cursor.next_item(closer, key_)) {
        ++ended;
        continue;
      }
      if (&cursor == &items_[0].cursor)
        std::tie(first_key, record.line) = std::pair(key_, cursor.line());
      if (key_ != first_key) fail_columns(column);
      cursor.take_fields(column, {}, record, *log_);
    }
    if (ended == 0) return true;
    if (ended < items_.size()) fail_columns(items_.back().name);
    items_.clear();
    return are_columns_ = false;
  }

  [[noreturn]] void fail_columns(const std::string& column) const {
    throw InputError(
        fmt::format(R"({} holds columns, and "{}" has other rows than the rest; save it )"
                    "as JSON Lines",
                    name(), column));
  }

  /// Copies the next object into a spool, since it may be a record or a whole table, which only its
  /// end shows.
  void set_aside() {
    constexpr std::uint64_t kMostBytesInMemory = std::uint64_t{4} << 20;
    aside_ = std::make_shared<io::Spool>(kMostBytesInMemory, log_->context().temp_directory);
    const std::size_t line = top_.line();
    aside_->append("[");
    top_.take_value([&](std::string_view fragment) { aside_->append(fragment); });
    aside_->append("]");
    has_line_records_ = top_.line() == line && top_.peek() != 0;
    columns_.clear();
    if (has_line_records_ || !open_table({"", {1, aside_->size() - 1}, line, '{'}, 0))
      open({"", {0, aside_->size()}, line, '['});
  }

  JsonCursor cursor_at(const Member& member) {
    return JsonCursor(io::open_spooled(name(), aside_, member.bytes.begin, member.bytes.size()),
                      member.line);
  }

  /// Queues a member's items for reading. It always returns true, for `open_table` to pass on.
  bool open(const Member& container) {
    items_.push_back({cursor_at(container), container.opener == '[' ? ']' : '}', container.key});
    return items_.back().cursor.take(container.opener);
  }

  /// Lists an object's members, up to `most` and one more, so that the caller can tell if there are
  /// too many.
  std::vector<Member> members_of(const Member& object, std::size_t most) {
    JsonCursor cursor = cursor_at(object);
    cursor.take('{');
    std::vector<Member> members;
    for (std::string key; members.size() <= most && cursor.next_item('}', key);) {
      const char opener = cursor.peek();
      Member& own =
          members.emplace_back(Member{key, {}, cursor.line(), opener, cursor.peek_second()});
      own.bytes.begin = object.bytes.begin + cursor.offset();
      cursor.take_value([](std::string_view) {});
      own.bytes.end = object.bytes.begin + cursor.offset();
    }
    return members;
  }

  /// Whether the outer keys of an object of objects name columns, as pandas writes by default, and
  /// not rows.
  bool has_columns_outside(const std::vector<Member>& members) {
    const auto is_wanted = [&](const Member& member) { return is_wanted_(member.key); };
    if (members[0].opener == '[' || std::ranges::any_of(members, is_wanted)) return true;
    const std::vector<Member> inner = members_of(members[0], 100);
    return !is_number(members[0].key) && !inner.empty() && is_number(inner[0].key);
  }

  /// Opens an object as a table, in whichever layout it has. Returns false if it is just one
  /// record.
  bool open_table(const Member& object, int depth) {
    constexpr std::size_t kMostFields = 50;
    const std::vector<Member> members = members_of(object, TableReader::kMostColumns);
    const auto all = [&](const auto& test) { return std::ranges::all_of(members, test); };
    if (members.empty() || members.size() > TableReader::kMostColumns) return open(object);

    const auto names = std::ranges::find(members, "columns", &Member::key);
    const auto data = std::ranges::find(members, "data", &Member::key);
    if (names != members.end() && data != members.end() && data->opener == '[' &&
        names->opener == '[') {
      Record header;
      cursor_at(*names).take_fields("", std::array{std::string()}, header, *log_);
      for (const auto& [place, column] : header.fields) columns_.push_back(column);
      return open(*data);
    }
    if (std::ranges::any_of(members, &Member::holds_records) &&
        all([&](const Member& own) { return own.opener != '"' || !is_wanted_(own.key); })) {
      for (const Member& member : members) {
        if (member.holds_records()) open_wrapped(member);
      }
      return true;
    }
    const Member& largest =
        *std::ranges::max_element(members, {}, [](const Member& own) { return own.bytes.size(); });
    const bool has_wanted = !all([&](const Member& own) { return !is_wanted_(own.key); });
    if (!has_wanted && largest.opener == '{' && depth < 3 &&
        10 * largest.bytes.size() > 5 * object.bytes.size() &&
        std::ranges::any_of(members_of(largest, 100), &Member::holds_records))
      return open_table(largest, depth + 1);
    if (all([&](const Member& own) {
          return own.is_container() && own.opener == largest.opener;
        })) {
      are_columns_ = has_columns_outside(members);
      return are_columns_ ? all([&](const Member& own) { return open(own); }) : open(object);
    }
    if (has_wanted) return false;
    if (largest.opener == '[' && largest.inner == '"') return open_wrapped(largest);
    // Many texts under their ids, or words with their counts.
    const bool are_counts = all([](const Member& own) { return is_number({&own.opener, 1}); });
    return (are_counts || members.size() > kMostFields) && open(object);
  }

  bool open_wrapped(const Member& array) {
    log_->add({Severity::kNote, fmt::format("took the records from \"{}\" in ", array.key)},
              name());
    return open(array);
  }

  JsonCursor top_;
  NameTest is_wanted_;
  ReadingLog* log_;
  std::size_t open_arrays_ = 0;
  bool has_line_records_ = false;
  std::shared_ptr<io::Spool> aside_;
  /// The arrays and objects to read in the object that was set aside. They are read in turn, or
  /// side by side if they are columns.
  std::deque<Items> items_;
  bool are_columns_ = false;
  /// The names of a row's items.
  std::vector<std::string> columns_;
  std::string key_;
};

}  // namespace

std::unique_ptr<Records> read_json(io::ByteStream text, NameTest is_wanted, ReadingLog& log) {
  return std::make_unique<JsonRecords>(std::move(text), std::move(is_wanted), log);
}

}  // namespace wordwarp::text
