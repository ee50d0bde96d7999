#include "concord/lines/sort_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <string>
#include <tuple>

#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

/// Takes what stands before the next separator, and that separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return trim(taken);
}

constexpr std::size_t kMostKeys = 10'000;
constexpr std::string_view kKeyHelp =
    "keys are like R1-R10, L1,L2, N, R1:desc, R1:freq, R1.pos, year, doc, sense and random";

/// Whether the text looks like N, L2 or R1. A bad number counts too, and gets its own message
/// later.
bool is_place(std::string_view text) {
  text = trim(text);
  return text == "n" || ((text.starts_with('l') || text.starts_with('r')) &&
                         text.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

class ItemParser {
 public:
  ItemParser(std::string_view typed, std::size_t number) : typed_(typed), number_(number) {}

  void append_keys(int node_words, std::vector<SortKey>& keys) const {
    const std::string lower = text::to_lower(typed_);
    std::string_view rest = lower;
    std::string_view range = take_until(rest, ':');
    SortKey key = parse_modifiers(rest);
    if (range == "doc" || range == "document" || range == "random" || range == "sense") {
      if (key.kind == SortKey::Kind::kFrequency) fail("only a word has a frequency");
      key.kind = range == "random" ? SortKey::Kind::kRandom : SortKey::Kind::kDocument;
      if (range == "sense") key.kind = SortKey::Kind::kSense;
      keys.push_back(key);
      return;
    }
    const std::string_view place = range.substr(0, range.find('.'));
    key.has_place = is_place(place.substr(0, place.find('-')));
    if (!key.has_place || place.size() < range.size()) {
      if (key.kind == SortKey::Kind::kFrequency) fail("only a word has a frequency");
      std::string_view typed = typed_;
      key.kind = SortKey::Kind::kNamed;
      key.item = number_;
      key.name = take_until(typed, ':').substr(key.has_place ? place.size() + 1 : 0);
      if (key.name.empty()) fail("it is not a key");
      range = key.has_place ? place : "n";
    }
    append_range(key, range, node_words, keys);
  }

 private:
  void append_range(SortKey key, std::string_view range, int node_words,
                    std::vector<SortKey>& keys) const {
    const bool is_range = range.find('-') != std::string_view::npos;
    const int first = parse_place(take_until(range, '-'));
    const int last = is_range ? parse_place(trim(range)) : first;
    const int step = last < first ? -1 : 1;
    for (int at = first; at != last + step; at += step) {
      for (int word = 0; word < (at == 0 ? node_words : 1); ++word) {
        key.offset = at > 0 ? node_words - 1 + at : at + word;
        keys.push_back(key);
      }
    }
  }

  [[nodiscard]] SortKey parse_modifiers(std::string_view rest) const {
    SortKey key;
    while (!rest.empty()) {
      const std::string_view modifier = take_until(rest, ':');
      if (modifier == "freq") {
        key.kind = SortKey::Kind::kFrequency;
      } else if (modifier == "desc" || modifier == "asc") {
        key.descending = modifier == "desc";
      } else {
        fail("only :desc, :asc and :freq may follow a key");
      }
    }
    return key;
  }

  /// Returns the distance from the node, which is negative on the left and 0 for the node itself.
  [[nodiscard]] int parse_place(std::string_view place) const {
    if (place == "n") return 0;
    if (!place.starts_with('l') && !place.starts_with('r')) fail("it is not a key");
    int distance = 0;
    const char* end = place.data() + place.size();
    if (std::from_chars(place.data() + 1, end, distance).ptr != end || distance < 1 ||
        distance > kMaxContext) {
      fail(fmt::format("L and R take a number from 1 to {}", kMaxContext));
    }
    return place.starts_with('l') ? -distance : distance;
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw UsageError(
        fmt::format("--sort, item {}, \"{}\": {}; {}", number_, typed_, why, kKeyHelp));
  }

  std::string_view typed_;
  std::size_t number_;
};

}  // namespace

std::vector<SortKey> parse_sort_keys(std::string_view spec, std::size_t node_words) {
  const std::string valid = printable(spec);
  std::string_view rest = valid;
  std::vector<SortKey> keys;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    ItemParser(take_until(rest, ','), number).append_keys(static_cast<int>(node_words), keys);
    // A second look at the same word can decide nothing.
    std::set<std::tuple<SortKey::Kind, int, std::string>> seen;
    std::erase_if(keys, [&](const SortKey& key) {
      return !seen.emplace(key.looks_at_word() ? SortKey::Kind::kWord : key.kind, key.offset,
                           key.name)
                  .second;
    });
    if (keys.size() > kMostKeys)
      throw UsageError(fmt::format("--sort may have {} keys", format_count(kMostKeys)));
  }
  if (!keys.empty() && keys.back().kind == SortKey::Kind::kSense)
    keys.push_back({SortKey::Kind::kDistanceInSense});
  return keys;
}

void throw_no_key(const SortKey& key, std::string_view what_exists) {
  throw UsageError(fmt::format("--sort, item {}, \"{}\": it is not a key; {}; {}", key.item,
                               key.name, kKeyHelp, what_exists));
}

}  // namespace wordwarp::concord
