#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/tables/text_column.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

using Json = nlohmann::json;

/// Hands over each record as its fields, those of inner objects as `outer.inner`. It builds no
/// tree, and so has no limit of depth to meet. Arrays inside a record are left out.
class RecordParser final : public nlohmann::json_sax<Json> {
 public:
  explicit RecordParser(std::function<void(Metadata&)> take) : take_(std::move(take)) {}

  bool null() override { return add(""); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool start_object(std::size_t /*size*/) override {
    if (!starts_.empty()) path_ += '.';
    starts_.push_back(path_.size());
    return true;
  }
  bool key(string_t& name) override {
    path_.resize(starts_.back());
    path_ += name;
    return true;
  }
  bool end_object() override {
    path_.resize(starts_.back() - (starts_.size() > 1 ? 1 : 0));
    starts_.pop_back();
    if (starts_.empty()) take_(fields_);
    if (starts_.empty()) fields_.clear();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    array_depth_ += starts_.empty() ? 0 : 1;
    return true;
  }
  bool end_array() override {
    array_depth_ -= starts_.empty() ? 0 : 1;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    error_position = position;
    return false;
  }

  std::size_t error_position = 0;

 private:
  /// A string that stands alone is a text.
  bool add(std::string value) {
    if (starts_.empty()) {
      Metadata alone{{"text", std::move(value)}};
      take_(alone);
    } else if (array_depth_ == 0) {
      fields_.emplace_back(path_, std::move(value));
    }
    return true;
  }

  std::function<void(Metadata&)> take_;
  Metadata fields_;
  std::string path_;
  std::vector<std::size_t> starts_;
  std::size_t array_depth_ = 0;
};

/// A value to a line. A file whose first line is not one is read whole, as a single value.
class JsonReader final : public FormatReader {
 public:
  JsonReader(io::ByteStream text, const FormatSetting& setting)
      : lines_(std::move(text)),
        setting_(setting),
        parser_([this](Metadata& fields) { add(fields); }) {}

  bool read_some() override {
    std::string_view line;
    if (!lines_.next(line)) return false;
    if (trim(line).empty()) return true;
    if (std::exchange(is_first_, false) && !trim(line).ends_with('}') && !Json::accept(line)) {
      read_whole(line);
    } else if (!Json::sax_parse(line, &parser_)) {
      lines_.fail(fmt::format("the JSON is broken at byte {}; each line must be one whole object",
                              parser_.error_position));
    }
    return true;
  }

 private:
  void read_whole(std::string_view line) {
    std::string whole(line);
    while (lines_.next(line)) whole.append("\n").append(line);
    if (Json::sax_parse(whole, &parser_)) return;
    whole.resize(std::min(whole.size(), parser_.error_position - 1));
    throw InputError(
        fmt::format("{}, line {}: the JSON is broken; mend it, or give --input-format text",
                    lines_.name(), std::ranges::count(whole, '\n') + 1));
  }

  void add(Metadata& fields) {
    if (fields.empty()) return;
    if (!field_) {
      std::vector<std::string> names;
      std::vector<std::size_t> bytes;
      for (const auto& [name, value] : fields) {
        names.push_back(name);
        bytes.push_back(value.size());
      }
      field_ = names[choose_text_column(lines_.name(), names, bytes, setting_)];
    }
    const auto found = std::ranges::find(fields, *field_, &Metadata::value_type::first);
    if (found == fields.end()) {
      setting_.log->passed_record_without_text(lines_.name());
      return;
    }
    const std::string text = std::move(found->second);
    fields.erase(found);
    setting_.sink->start_record(std::move(fields));
    setting_.sink->add_text(trim(text));
  }

  LineReader lines_;
  FormatSetting setting_;
  RecordParser parser_;
  std::optional<std::string> field_;
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<FormatReader> open_json_lines(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<JsonReader>(std::move(text), setting);
}

}  // namespace wordwarp::text
