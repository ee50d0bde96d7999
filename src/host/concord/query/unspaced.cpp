#include "concord/query/unspaced.hpp"

#include <fmt/core.h>

#include <map>

#include "text/tokens/normalize.hpp"
#include "text/tokens/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kMostLetters = 100;

/// Whether the text is in such a script, with no wildcard and nothing between its tokens.
bool is_unspaced_string(std::string_view typed, const TextOptions& options) {
  bool has_unspaced = false;
  for (std::size_t at = 0; at < typed.size();) {
    const char32_t code = text::next_code_point(typed, at);
    if (code < 0x80 && !text::is_letter_or_digit(code)) return false;
    has_unspaced = has_unspaced || text::is_unspaced(code);
  }
  if (!has_unspaced) return false;
  text::Tokenizer tokenizer(options);
  std::size_t bytes = 0;
  for (const text::Token token : tokenizer.split(text::Chunk(typed)))
    bytes += token.end - token.begin;
  return bytes == typed.size();
}

/// Whether the gap after the form may lie inside a string. Such text may break its lines anywhere.
bool joins_next(const Form& form) {
  const std::string_view gap = form.text.substr(form.token_size);
  return gap.empty() || gap == " " || gap == "\n" || gap == "\r\n" || gap == "\r" ||
         gap == "\u200B";
}

using LetterRange = std::pair<std::size_t, std::size_t>;

/// The types that can cover each stretch of the string. `starts` has each letter's offset, and the
/// end.
std::map<LetterRange, std::vector<std::uint32_t>> covering_types(
    const IndexData& index, std::string_view whole, const std::vector<std::size_t>& starts,
    bool ignore_accents) {
  const std::size_t last = starts.size() - 1;
  std::map<LetterRange, std::vector<std::uint32_t>> types{{{0, last}, {}}};
  std::string bare;
  for (std::uint32_t id = 0; id < index.types(); ++id) {
    std::string_view type = index.type(id);
    if (ignore_accents) type = bare = text::strip_accents(type);
    if (type.empty()) continue;
    if (type.find(whole) != std::string_view::npos) types[{0, last}].push_back(id);
    for (std::size_t place = 1; place < last; ++place) {
      const std::string_view rest = whole.substr(starts[place]);
      if (type.ends_with(whole.substr(0, starts[place]))) types[{0, place}].push_back(id);
      if (type.starts_with(rest)) {
        types[{place, last}].push_back(id);
      } else if (rest.starts_with(type)) {
        const auto end = std::ranges::lower_bound(starts, starts[place] + type.size());
        types[{place, end - starts.begin()}].push_back(id);
      }
    }
  }
  return types;
}

}  // namespace

bool plan_unspaced_string(const Query& query, Plan& plan, const Context& context) {
  const IndexData& index = *plan.index;
  const TextOptions options = index.text_options();
  const std::string_view typed = trim(query.words);
  if (index.schema().has_given_tokens || options.tokenization == Tokenization::kWhitespace ||
      !is_unspaced_string(typed, options) ||
      (query.case_sensitive && std::ranges::any_of(typed, text::is_ascii_letter)))
    return false;
  std::string whole = text::fold_case(text::normalize(typed, options));
  if (query.ignore_accents) whole = text::strip_accents(whole);
  std::vector<std::size_t> starts{0};
  for (std::size_t at = 0; at < whole.size(); starts.push_back(at))
    text::next_code_point(whole, at);
  const std::size_t last = starts.size() - 1;
  if (last > kMostLetters) {
    tell(context, Severity::kNote,
         fmt::format("a string of over {} letters is found only as the dictionary cuts it here",
                     kMostLetters));
  }
  if (last == 0 || last > kMostLetters) return false;

  plan.root = {.kind = Node::Kind::kPaths, .most = last};
  for (const auto& [places, types] : covering_types(index, whole, starts, query.ignore_accents)) {
    std::vector<bool> is_wanted(index.types());
    for (const std::uint32_t type : types) is_wanted[type] = true;
    const auto fits = [&, is_final = places.second == last](std::uint32_t form) {
      return is_wanted[index.type_of(form)] && (is_final || joins_next(index.form(form)));
    };
    plan.root.parts.push_back(
        {Node::Kind::kToken, {}, plan.tests.size(), places.first, places.second});
    plan.tests.push_back(TokenTest::of_forms(index, select_forms(index, fits, context)));
  }
  return true;
}

}  // namespace wordwarp::concord
