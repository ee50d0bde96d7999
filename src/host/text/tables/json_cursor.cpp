#include "text/tables/json_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

using Json = nlohmann::json;

/// JSON's spaces, and the bytes of a BOM, which `cat` leaves between files.
constexpr std::string_view kSpaces = " \t\r\n\xEF\xBB\xBF";

/// Turns a value into fields. It builds no tree, so only the length of a name limits the depth.
class Flattener final : public nlohmann::json_sax<Json> {
 public:
  Flattener(std::string path, std::span<const std::string> columns, Metadata& fields)
      : path_(std::move(path)), columns_(columns), fields_(&fields) {}

  bool null() override { return add("", false); }
  bool boolean(bool value) override { return add(value ? "true" : "false", false); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value), false); }
  bool number_unsigned(number_unsigned_t value) override {
    return add(std::to_string(value), false);
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return add(text, false);
  }
  bool string(string_t& value) override { return add(value, true); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool start_object(std::size_t /*size*/) override {
    name_item();
    starts_.push_back(path_.size());
    return true;
  }
  bool key(string_t& name) override {
    path_.resize(starts_.back());
    path_.append(path_.empty() ? "" : ".").append(name);
    return true;
  }
  bool end_object() override {
    path_.resize(starts_.back());
    starts_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    name_item();
    ++arrays_;
    return true;
  }
  bool end_array() override {
    --arrays_;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    error_position = position;
    return false;
  }

  std::size_t error_position = 0;

 private:
  [[nodiscard]] bool is_in_row() const { return !columns_.empty() && arrays_ == 1; }

  void name_item() {
    if (!is_in_row() || !starts_.empty()) return;
    path_ = item_ < columns_.size() ? columns_[item_] : fmt::format("column{}", item_ + 1);
    ++item_;
  }

  bool add(std::string_view value, bool is_string) {
    constexpr std::size_t kLongestName = 1000;
    name_item();
    const bool is_joined = arrays_ > 0 && !is_in_row();
    if (is_joined && !is_string) return true;
    const std::string name(
        path_.empty() ? "text" : valid_prefix(std::string_view(path_).substr(0, kLongestName)));
    const std::size_t place =
        is_joined ? joined_.emplace(name, fields_->size()).first->second : fields_->size();
    if (place == fields_->size()) fields_->emplace_back(name, "");
    // An array holds words, or else lines.
    std::string& all = (*fields_)[place].second;
    const bool is_line = value.find(' ') != std::string_view::npos;
    const bool ends_line = std::exchange(follows_line_, is_line) || is_line;
    all.append(all.empty() ? "" : ends_line ? "\n" : " ").append(trim(value));
    return true;
  }

  std::string path_;
  std::span<const std::string> columns_;
  Metadata* fields_;
  std::vector<std::size_t> starts_;
  std::size_t arrays_ = 0;
  std::size_t item_ = 0;
  std::map<std::string, std::size_t> joined_;
  bool follows_line_ = false;
};

bool is_surrogate_escape(std::string_view text, std::string_view third_digits) {
  return text.size() >= 6 && text.starts_with("\\u") && (text[2] | 0x20) == 'd' &&
         third_digits.find(text[3]) != std::string_view::npos;
}

/// Repairs the NaN, Infinity and halves of surrogate pairs that Python writes and JSON does not
/// allow. Returns how many halves there were.
std::size_t mend(std::string& json) {
  std::string mended;
  std::size_t halves = 0;
  bool in_string = false;
  for (std::string_view rest = json; !rest.empty();) {
    const bool is_lead = is_surrogate_escape(rest, "89abAB");
    const bool is_pair = is_lead && is_surrogate_escape(rest.substr(6), "cdefCDEF");
    std::string_view taken = rest.substr(0, is_pair ? 12 : rest[0] == '\\' ? 2 : 1);
    std::string_view written = taken;
    if (!is_pair && (is_lead || is_surrogate_escape(rest, "cdefCDEF"))) {
      std::tie(taken, written) = std::pair(rest.substr(0, 6), "\\uFFFD");
      ++halves;
    }
    for (const std::string_view name : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && rest.starts_with(name)) std::tie(taken, written) = std::pair(name, "null");
    }
    in_string = in_string != (rest[0] == '"');
    mended += written;
    rest.remove_prefix(taken.size());
  }
  json = std::move(mended);
  return halves;
}

/// Follows a value's brackets and strings, byte by byte.
struct ValueScanner {
  bool is_on_one_line;
  std::size_t depth = 0;
  bool in_string = false;
  bool is_escaped = false;
  bool has_ended = false;

  /// False if the byte comes after the value.
  bool holds(char byte) {
    if (has_ended || (is_line_end(byte) && (is_on_one_line || in_string))) return false;
    if (in_string) {
      in_string = is_escaped || byte != '"';
      is_escaped = !is_escaped && byte == '\\';
      has_ended = !in_string && depth == 0;
    } else if (byte == '"') {
      in_string = true;
    } else if (byte == '{' || byte == '[') {
      ++depth;
    } else if (depth == 0) {
      return byte != ',' && byte != '}' && byte != ']' && byte > ' ';
    } else if (byte == '}' || byte == ']') {
      has_ended = --depth == 0;
    }
    return true;
  }
};

}  // namespace

bool starts_as_json(std::string_view head) {
  head = trim_start(valid_prefix(head));
  return (head.starts_with('[') || head.starts_with('{')) &&
         trim_start(head.substr(1)).find_first_of(head[0] == '{' ? "\"" : "\"{[") == 0;
}

void JsonCursor::skip(std::string_view seen) {
  for (const char byte : seen)
    line_ += !std::exchange(follows_return_, byte == '\r') ? is_line_end(byte) : byte == '\r';
  offset_ += seen.size();
  text_.skip(seen.size());
}

char JsonCursor::peek() {
  for (std::string_view seen; !(seen = text_.peek(1)).empty();) {
    const std::size_t at = seen.find_first_not_of(kSpaces);
    skip(seen.substr(0, at));
    if (at != std::string_view::npos) return seen[at] != 0 ? seen[at] : '?';
  }
  return 0;
}

char JsonCursor::peek_second() {
  const std::string_view seen = peek() != 0 ? text_.peek(256).substr(1, 255) : "";
  const std::size_t at = seen.find_first_not_of(kSpaces);
  return at == std::string_view::npos ? '\0' : seen[at];
}

bool JsonCursor::take(char symbol) {
  if (peek() != symbol) return false;
  skip({&symbol, 1});
  return true;
}

bool JsonCursor::next_item(char closer, std::string& key) {
  take(',');
  if (take(closer)) return false;
  if (closer != '}') return true;
  std::string quoted;
  take_value([&](std::string_view fragment) { quoted += fragment; });
  mend(quoted);
  const Json parsed = Json::parse(quoted, nullptr, false);
  if (!parsed.is_string() || !take(':')) fail(line_);
  key = parsed.get<std::string>();
  return true;
}

void JsonCursor::take_value(const std::function<void(std::string_view)>& receive,
                            bool is_on_one_line) {
  peek();
  const std::pair start(line_, offset_);
  ValueScanner scanner{is_on_one_line};
  for (bool goes_on = true; goes_on;) {
    const std::string_view seen = text_.peek(1);
    std::size_t size = 0;
    while (size < seen.size() && scanner.holds(seen[size])) ++size;
    goes_on = size == seen.size() && size > 0;
    receive(seen.substr(0, size));
    skip(seen.substr(0, size));
  }
  if (scanner.depth > 0 || scanner.in_string || offset_ == start.second) fail(start.first);
}

void JsonCursor::take_fields(const std::string& path, std::span<const std::string> columns,
                             Record& record, ReadingLog& log, bool is_on_one_line) {
  peek();
  const std::size_t first_line = line_;
  value_.clear();
  take_value(
      [&](std::string_view fragment) {
        check_uncut_size(text_.name(), value_.append(fragment).size());
      },
      is_on_one_line);
  const std::size_t known = record.fields.size();
  for (const bool is_mended : {false, true}) {
    Flattener flattener(path, columns, record.fields);
    if (Json::sax_parse(value_, &flattener)) return;
    if (is_mended)
      fail(first_line + std::ranges::count(value_.substr(0, flattener.error_position - 1), '\n'));
    record.fields.resize(known);
    if (mend(value_) > 0) {
      log.add(
          {Severity::kWarning, "replaced half of a character, such as \\ud83d, with U+FFFD in "},
          text_.name(), first_line);
    }
  }
}

void JsonCursor::fail(std::size_t line) const {
  throw InputError(fmt::format(
      "{}, line {}: the JSON is broken; mend it, or give --input-format text", text_.name(), line));
}

}  // namespace wordwarp::text
