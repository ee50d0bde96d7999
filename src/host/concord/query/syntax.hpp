#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/stretch.hpp"
#include "text/query_text.hpp"

/// CQL and filters as they were typed, before any corpus is looked at.
namespace wordwarp::concord {

/// A match may have this many tokens at most.
inline constexpr std::size_t kMaxMatchTokens = 1000;

using text::QueryText;

/// A token that a condition speaks of: one that the query named, counted from 0, or one of these.
using Label = int;
inline constexpr Label kOwnToken = -1;
inline constexpr Label kFirstToken = -2;
inline constexpr Label kLastToken = -3;
inline constexpr std::size_t kMaxLabels = 16;

struct Comparison {
  enum class Relation : std::uint8_t { kMatches, kLess, kAtMost, kGreater, kAtLeast };
  /// Which members of a set, which has bars between them, must fit.
  enum class Members : std::uint8_t { kNoSet, kAny, kAll };

  std::string field;
  Relation relation = Relation::kMatches;
  std::string pattern;
  bool ignore_case = false;
  bool ignore_accents = false;
  bool is_literal = false;
  std::size_t field_offset = 0;
  std::size_t pattern_offset = 0;
  /// Case is ignored as in Turkish.
  bool has_dotless_i = false;
  Members members = Members::kNoSet;
  /// The label in front of the field, if any, as in `a.lemma`.
  std::optional<Label> label;
};

/// One side of a relation such as `a.word = b.word` or `f(word) > 500`.
struct Term {
  enum class Kind : std::uint8_t {
    kNumber,
    kValue,
    kPosition,
    kFrequency,
    kLength,
    kMembers,
    kInteger,
    kDistance,
    kAbsoluteDistance,
  };

  Kind kind = Kind::kNumber;
  Label label = kOwnToken;
  /// The second label of a distance.
  Label other = kOwnToken;
  std::string field;
  double number = 0;
  std::size_t offset = 0;
};

/// A condition on a token or a region. `kAll` with no parts always holds.
struct Condition {
  enum class Kind : std::uint8_t {
    kAll,
    kAny,
    kNot,
    kComparison,
    /// Relates two terms, by the relation and the flags of `comparison`.
    kRelation,
    /// The label of its one term has a token.
    kIsSet,
    kStartsRegion,
    kEndsRegion,
    /// A token that fits `parts[0]` lies in the same `region`, or in `window` if there is no
    /// region.
    kNear,
  };

  Kind kind = Kind::kAll;
  std::vector<Condition> parts;
  Comparison comparison;
  std::vector<Term> terms;
  /// A place in the query's `regions`.
  std::optional<std::size_t> region;
  std::pair<int, int> window;

  [[nodiscard]] bool is_empty() const { return kind == Kind::kAll && parts.empty(); }
  [[nodiscard]] bool is_joining() const { return kind <= Kind::kNot; }
  /// Whether it speaks of any token but its own.
  [[nodiscard]] bool has_labels() const;
  /// Splits the condition into parts that must all hold.
  [[nodiscard]] std::vector<Condition> conjuncts() &&;
};

Condition negated(Condition condition);

/// Joins the parts under one node. A single part is returned as it is.
template <typename Tree>
Tree joined(typename Tree::Kind kind, std::vector<Tree> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : Tree{kind, std::move(parts)};
}

/// Such as `<p>`, `</u>` or `<u who="A">`, or what follows `within`.
struct Tag {
  std::string name;
  std::size_t offset = 0;
  Condition attributes;
  bool is_end = false;

  [[nodiscard]] bool has_attributes() const { return !attributes.is_empty(); }
};

/// A regular expression over tokens.
struct Node {
  enum class Kind : std::uint8_t {
    kToken,
    kSentenceEdge,
    kRegionEdge,
    /// Holds anywhere but inside a contraction.
    kWordEdge,
    /// Tests the next token, which stays outside the match.
    kLookAhead,
    kSequence,
    kChoice,
    kRepeat,
    /// Any path of tokens from place 0 to `most`. Each part leads from its `least` to its `most`.
    kPaths,
  };
  static constexpr std::size_t kUnbounded = SIZE_MAX;

  Kind kind = Kind::kSequence;
  std::vector<Node> parts;
  /// For a token or a look-ahead: the number of its condition. For a region's edge: that of its
  /// tag.
  std::size_t test = 0;
  std::size_t least = 0;
  std::size_t most = 0;

  static Node token(std::size_t test) { return {.kind = Kind::kToken, .test = test}; }
};

struct ParsedQuery;

/// Such as `containing "a"` or `!within <p/>`.
struct HitFilter {
  bool is_containing = false;
  bool is_negated = false;
  std::shared_ptr<const ParsedQuery> other;
};

struct Expansion {
  Tag region;
  bool to_left = true;
  bool to_right = true;
};

struct ParsedQuery {
  Node root;
  std::vector<Condition> tests;
  std::vector<Tag> edges;
  /// The regions that the conditions speak of.
  std::vector<Tag> regions;
  /// The labels' names. The label that `@` gives is called "target".
  std::vector<std::string> labels;
  /// Pairs of a test, and a label that goes to its token.
  std::vector<std::pair<std::size_t, Label>> labelled_tests;
  /// What follows `::`.
  Condition constraint;
  std::vector<Tag> within;
  std::size_t most_tokens = kMaxMatchTokens;
  std::optional<bool> longest_match;

  /// Set if the pattern is no more than `<s/>` or the like. Such matches may have any length.
  std::optional<Tag> whole_region;
  /// The places in `regions` of whole regions that are one part of a longer pattern.
  std::vector<std::size_t> regions_as_parts;
  /// These three work on the hits, in this order.
  std::vector<HitFilter> filters;
  std::optional<base::Stretch> cut;
  std::optional<Expansion> expansion;
};

ParsedQuery parse_query(const QueryText& query);
Condition parse_filter(const QueryText& filter);

}  // namespace wordwarp::concord
