#include "triples/sparql/values/regex.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "text/regex_classes.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::triples {
namespace {

[[noreturn]] void refuse(std::string_view pattern, std::string_view cause) {
  throw UsageError(fmt::format("the regular expression \"{}\" cannot be used: {}",
                               printable(pattern), printable(cause)));
}

bool has(std::string_view flags, char flag) { return flags.find(flag) != std::string_view::npos; }

std::string for_re2(std::string_view pattern, bool ignores_spaces) {
  std::string out;
  bool is_in_class = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    if (is_in_class && pattern.substr(at).starts_with("-["))
      refuse(pattern, "subtracting a class is not supported");
    if (letter == '[' || letter == ']') is_in_class = letter == '[';
    if (letter == '\\' && at + 1 < pattern.size()) {
      out += pattern.substr(at++, 2);
    } else if (!ignores_spaces || is_in_class || !has(" \t\r\n", letter)) {
      out += letter;
    }
  }
  return text::with_unicode_classes(out);
}

/// Each thread keeps its recent ones, since a pattern is nearly always the same for every row.
const RE2& compiled(const std::string& pattern, const std::string& flags) {
  thread_local std::map<std::pair<std::string, std::string>, std::unique_ptr<RE2>> recent;
  if (const auto found = recent.find({pattern, flags}); found != recent.end())
    return *found->second;
  if (flags.find_first_not_of("smixq") != std::string::npos)
    refuse(pattern, "the flags are s, m, i, x and q");
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!has(flags, 'i'));
  options.set_dot_nl(has(flags, 's'));
  auto regex = std::make_unique<RE2>(
      has(flags, 'q') ? RE2::QuoteMeta(pattern)
                      : (has(flags, 'm') ? "(?m)" : "") + for_re2(pattern, has(flags, 'x')),
      options);
  if (!regex->ok()) refuse(pattern, regex->error());
  if (recent.size() == 64) recent.clear();
  return *(recent[{pattern, flags}] = std::move(regex));
}

/// `$1` is the first group, and a backslash keeps the `$` or the backslash after it.
void append_replacement(std::string_view replacement, const std::vector<re2::StringPiece>& groups,
                        std::string& out) {
  const auto digit_at = [&](std::size_t at) -> std::size_t {
    return at < replacement.size() ? replacement[at] - '0' : 10;
  };
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    if (replacement[at] == '$' && digit_at(at + 1) < 10) {
      std::size_t group = digit_at(++at);
      while (digit_at(at + 1) < 10 && (10 * group) + digit_at(at + 1) < groups.size())
        group = (10 * group) + digit_at(++at);
      if (group < groups.size()) out.append(groups[group].begin(), groups[group].end());
    } else {
      if (replacement[at] == '\\' && at + 1 < replacement.size()) ++at;
      out += replacement[at];
    }
    check_string_size(out.size());
  }
}

}  // namespace

void check_string_size(std::size_t bytes) {
  if (bytes > kMostStringBytes)
    throw UsageError(
        fmt::format("the query makes a string of over {} MiB", kMostStringBytes >> 20));
}

bool regex_matches(const std::string& text, const std::string& pattern, const std::string& flags) {
  return RE2::PartialMatch(text, compiled(pattern, flags));
}

std::string regex_replace(const std::string& text, const std::string& pattern,
                          const std::string& replacement, const std::string& flags) {
  const RE2& regex = compiled(pattern, flags);
  std::vector<re2::StringPiece> groups(regex.NumberOfCapturingGroups() + 1);
  std::string out;
  std::size_t at = 0;
  while (regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(),
                     static_cast<int>(groups.size()))) {
    if (groups[0].empty()) refuse(pattern, "REPLACE needs one that cannot match an empty string");
    out.append(text.data() + at, groups[0].begin());
    if (has(flags, 'q')) {
      check_string_size(out.append(replacement).size());
    } else {
      append_replacement(replacement, groups, out);
    }
    at = groups[0].end() - text.data();
  }
  return out.append(text, at);
}

}  // namespace wordwarp::triples
