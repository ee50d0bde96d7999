// Tables and JSON as corpora: a record is a document, and one of its fields is the text.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "text/documents/format_reader.hpp"
#include "text/tables/records.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

constexpr std::array<std::string_view, 7> kUsualNames{"text",     "full_text", "texto",   "content",
                                                      "contents", "body",      "sentence"};

NameTest text_names(const TextOptions& options) {
  return [wanted = fold_case(valid_prefix(options.text_column))](std::string_view name) {
    const std::string folded = fold_case(name);
    return std::ranges::count(kUsualNames, folded) > 0 || (!wanted.empty() && folded == wanted);
  };
}

/// The one that the options name, else the one with the most usual name, else the longest.
std::string choose_text_field(Records& records, const FormatSetting& setting) {
  const std::vector<std::string> names = records.names();
  std::map<std::string_view, std::size_t> bytes;
  for (const Record& record : records.sample()) {
    for (const auto& [name, value] : record.fields) bytes[name] += value.size();
  }
  const auto named = [&](std::string_view name) {
    return std::ranges::find(names, name, [](const std::string& one) { return fold_case(one); });
  };
  if (const std::string& wanted = setting.options->text_column; !wanted.empty()) {
    if (const auto found = named(fold_case(valid_prefix(wanted))); found != names.end())
      return *found;
    throw InputError(fmt::format("{} has no \"{}\" for --text-column; it has {}", records.name(),
                                 wanted, fmt::join(names, ", ")));
  }
  const std::string longest =
      *std::ranges::max_element(names, {}, [&](const std::string& name) { return bytes[name]; });
  const auto* usual = std::ranges::find_if(
      kUsualNames, [&](std::string_view name) { return named(name) != names.end(); });
  const std::string chosen = usual != kUsualNames.end() ? *named(*usual) : longest;
  const bool is_plain = text_names({})(chosen) && 4 * bytes[chosen] >= bytes[longest];
  if (names.size() > 1 && !is_plain) {
    setting.log->add({Severity::kNote, fmt::format("took \"{}\" for the text in ", chosen),
                      "; if that is wrong, give --text-column"},
                     records.name());
  }
  return chosen;
}

class RecordTexts final : public FormatReader {
 public:
  RecordTexts(std::unique_ptr<Records> records, const FormatSetting& setting)
      : records_(std::move(records)), setting_(setting) {
    if (!records_->names().empty()) field_ = choose_text_field(*records_, setting);
  }

  bool read_some() override {
    if (!records_->next(record_)) return false;
    const std::string* text = record_.find(field_);
    if (text == nullptr || text->empty()) {
      setting_.log->add({Severity::kWarning, "left out the record in ",
                         fmt::format(", with no text in \"{}\"", field_)},
                        records_->name(), record_.line);
      return true;
    }
    Metadata others;
    for (auto& field : record_.fields) {
      if (&field.second != text && !field.second.empty()) others.push_back(std::move(field));
    }
    setting_.sink->start_record(std::move(others));
    setting_.sink->add_text(*text);
    return true;
  }

 private:
  std::unique_ptr<Records> records_;
  FormatSetting setting_;
  std::string field_;
  Record record_;
};

/// A first row that holds prose is data.
bool starts_with_names(const TableReader& table) {
  return std::ranges::none_of(table.sample()[0].cells, [](const std::string& cell) {
    return std::ranges::count(trim(cell), ' ') >= 3;
  });
}

}  // namespace

std::unique_ptr<FormatReader> open_csv(io::ByteStream text, const FormatSetting& setting) {
  const TableKind kind{.is_header = has_name(text_names(*setting.options)),
                       .pads_short_rows = true};
  return std::make_unique<RecordTexts>(
      read_table(std::move(text), kind, starts_with_names, *setting.log), setting);
}

std::unique_ptr<FormatReader> open_json_lines(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<RecordTexts>(
      read_json(std::move(text), text_names(*setting.options), *setting.log), setting);
}

}  // namespace wordwarp::text
