#include "concord/indexing/name_pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

/// Removes an extension such as ".txt" or ".txt.gz". "St. Ives" and "1.2" have no extension.
std::string_view without_extension(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return name;
  const std::string extension = text::to_lower(name.substr(dot + 1));
  if (!RE2::FullMatch(extension, "[a-z][a-z0-9]{0,6}")) return name;
  return text::is_among(extension, " gz bz2 xz zst ") ? without_extension(name.substr(0, dot))
                                                      : name.substr(0, dot);
}

}  // namespace

NamePattern::NamePattern(const std::string& pattern) : pattern_(text::to_nfc(printable(pattern))) {
  constexpr std::size_t kMostBytes = 1000;
  if (pattern_.size() > kMostBytes) fail("it is longer than 1,000 bytes");
  std::string regex = "(?:.*/)?";
  for (std::string_view rest = pattern_; !rest.empty();) {
    const std::string literal(rest.substr(0, rest.find('{')));
    rest.remove_prefix(literal.size());
    regex += RE2::QuoteMeta(literal);
    if (literal.find('}') != std::string::npos) fail("a brace was never opened");
    if (rest.empty()) break;
    const std::size_t end = rest.find('}');
    if (end == std::string_view::npos) fail("a brace is never closed");
    if (!fields_.empty() && literal.empty()) fail("two fields have nothing between them");
    if (!fields_.empty()) separators_.push_back(literal);
    add_field(std::string(trim(rest.substr(1, end - 1))));
    rest.remove_prefix(end + 1);
    regex += starred_ == fields_.size() - 1 ? "([^/]+)" : "([^/]+?)";
  }
  if (std::ranges::all_of(fields_, &std::string::empty)) fail("it names no field");
  regex_ = std::make_shared<RE2>(regex);
}

void NamePattern::add_field(std::string name) {
  if (name.ends_with('*')) {
    if (std::exchange(starred_, fields_.size())) fail("only one field may have a star");
    name.pop_back();
  }
  if (!std::ranges::all_of(name, text::is_name_byte))
    fail("a field's name may have letters, digits and underscores");
  if (!name.empty() && (name == "document" || std::ranges::count(fields_, name) > 0))
    fail(fmt::format("the name {} is taken", name));
  fields_.push_back(std::move(name));
}

void NamePattern::fail(std::string_view problem) const {
  throw UsageError(fmt::format(
      "--metadata-from-names: {}; write it like {{author}}_{{title}}_{{year}}", problem));
}

std::optional<text::Metadata> NamePattern::match(std::string_view name) const {
  std::vector<re2::StringPiece> found(fields_.size() + 1);
  if (!regex_->Match({name.data(), name.size()}, 0, name.size(), RE2::ANCHOR_BOTH, found.data(),
                     static_cast<int>(found.size())))
    return std::nullopt;
  text::Metadata values;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const std::string_view value(found[i + 1].data(), found[i + 1].size());
    const auto is_inside = [&](const std::string& separator) {
      return value.find(separator) != std::string_view::npos;
    };
    if (i != starred_ && std::ranges::any_of(separators_, is_inside)) return std::nullopt;
    values.emplace_back(fields_[i], trim(value));
  }
  return values;
}

std::optional<text::Metadata> NamePattern::fields_of(std::string_view document) const {
  const std::string name = text::to_nfc(document);
  // A record's name is its file's name, a # and its id. The file's own name may hold a # too.
  for (std::size_t end = name.find('#');; end = name.find('#', end + 1)) {
    const std::string_view file = std::string_view(name).substr(0, end);
    const std::string_view stem = without_extension(file);
    if (end == std::string::npos || stem != file) {
      const bool names_extension = without_extension(pattern_) != pattern_;
      if (auto values = match(names_extension ? file : stem)) return values;
    }
    if (end == std::string::npos) return std::nullopt;
  }
}

void NamePattern::apply(Dictionary& dictionary, bool is_whole, const Context& context) const {
  std::vector<std::size_t> misfits;
  dictionary.fields.extend([&](std::size_t document) {
    const std::optional<text::Metadata> values = fields_of(dictionary.names[document]);
    if (!values) misfits.push_back(document);
    return values.value_or(text::Metadata());
  });
  if (misfits.empty()) return;
  const std::string message = fmt::format(
      R"("{}" does not fit the name of {}, such as "{}"; {}a field that may hold what parts the fields needs a star, as in {{title*}})",
      pattern_, count_of(misfits.size(), "document"), dictionary.names[misfits[0]],
      is_whole && misfits.size() == dictionary.names.size() ? ""
                                                            : "those get no fields from it, and ");
  if (is_whole && misfits.size() == dictionary.names.size()) throw UsageError(message);
  tell(context, Severity::kWarning, message);
}

}  // namespace wordwarp::concord
