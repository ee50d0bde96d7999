#include "concord/query/value_matcher.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "text/regex_classes.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::string_view kOperators = R"(\.[]{}()*+?|^$)";

}  // namespace

std::optional<std::string> literal_of(const Comparison& comparison) {
  if (comparison.is_literal) return comparison.pattern;
  const std::string& pattern = comparison.pattern;
  const auto is_operator = [&](std::size_t at) {
    return kOperators.find(pattern[at]) != std::string_view::npos;
  };
  std::string literal;
  for (std::size_t at = 0; at < pattern.size(); literal += pattern[at++]) {
    if (is_operator(at) && (pattern[at] != '\\' || !is_operator(++at))) return std::nullopt;
  }
  return literal;
}

std::string pattern_for(std::string_view literal) {
  std::string pattern;
  for (const char byte : literal) {
    if (byte == '"' || kOperators.find(byte) != std::string_view::npos) pattern += '\\';
    pattern += byte;
  }
  return pattern;
}

ValueMatcher::ValueMatcher(std::span<const Comparison* const> comparisons,
                           const TextOptions& spelling, const QueryText& source)
    : ignore_case_(comparisons[0]->ignore_case),
      ignore_accents_(comparisons[0]->ignore_accents),
      has_dotless_i_(comparisons[0]->has_dotless_i),
      members_(comparisons[0]->members) {
  TextOptions letters{spelling.tokenization};
  letters.tokenizer_version = spelling.tokenizer_version;
  const auto bare = [&](const std::string& typed) {
    const std::string own = has_dotless_i_ ? text::lower_turkic_i(typed) : typed;
    return ignore_accents_ ? text::strip_accents(own) : own;
  };
  std::string all;
  for (const Comparison* comparison : comparisons) {
    if (const std::optional<std::string> literal = literal_of(*comparison)) {
      const std::string word = bare(text::normalize(*literal, spelling));
      literals_.intern(ignore_case_ ? text::fold_case(word) : word);
      continue;
    }
    const std::string pattern =
        text::with_unicode_classes(bare(text::normalize(comparison->pattern, letters)));
    regex_ = compile(pattern, comparison->pattern_offset, source);
    all += fmt::format("{}(?:{})", all.empty() ? "" : "|", pattern);
  }
  if (regex_ && comparisons.size() > 1)
    regex_ = compile(all, comparisons[0]->pattern_offset, source);
}

std::shared_ptr<const RE2> ValueMatcher::compile(const std::string& pattern, std::size_t offset,
                                                 const QueryText& source) const {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!ignore_case_);
  options.set_never_capture(true);
  options.set_dot_nl(true);
  options.set_max_mem(std::int64_t{64} << 20);
  auto regex = std::make_shared<const RE2>(pattern, options);
  if (regex->ok()) return regex;
  const bool looks_around = RE2::PartialMatch(pattern, R"(\(\?<?[=!])");
  if (looks_around || RE2::PartialMatch(pattern, R"(\\[1-9gk])")) {
    QueryText{source.text, source.name,
              looks_around ? R"(join two tests, as in [word="un.*" & word!="under.*"])"
                           : "write out the cases"}
        .fail(offset, fmt::format("{} in a regular expression is not supported",
                                  looks_around ? "look-around" : "a back-reference"));
  }
  source.fail(offset, fmt::format("the regular expression is wrong ({}); any letters are .* and a "
                                  "backslash makes a mark stand for itself",
                                  regex->error().substr(0, regex->error().find(':'))));
}

std::vector<std::string_view> members_of(std::string_view set) {
  std::vector<std::string_view> members;
  for (std::size_t at = 0, end = 0; at < set.size(); at = end + 1) {
    end = std::min(set.find('|', at), set.size());
    if (end > at) members.push_back(set.substr(at, end - at));
  }
  return members;
}

bool ValueMatcher::matches(std::string_view value) const {
  if (members_ == Comparison::Members::kNoSet) return matches_whole(value);
  const std::vector<std::string_view> members = members_of(value);
  const auto fits = [&](std::string_view member) { return matches_whole(member); };
  return members_ == Comparison::Members::kAny
             ? std::ranges::any_of(members, fits)
             : !members.empty() && std::ranges::all_of(members, fits);
}

bool ValueMatcher::matches_whole(std::string_view value) const {
  std::string bare;
  if (has_dotless_i_) value = bare = text::lower_turkic_i(value);
  if (ignore_accents_ && !text::is_ascii(value)) value = bare = text::strip_accents(value);
  if (literals_.size() > 0 && literals_.find(ignore_case_ ? text::fold_case(value) : value))
    return true;
  return regex_ && RE2::FullMatch({value.data(), value.size()}, *regex_);
}

}  // namespace wordwarp::concord
