#pragma once

#include <optional>
#include <vector>

#include "concord/query/hits.hpp"
#include "concord/query/subcorpus.hpp"
#include "concord/query/syntax.hpp"
#include "concord/query/token_test.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

using Phrase = std::vector<const TokenTest*>;

/// What a query needs beyond its tests, which know nothing of each other.
struct Labelling {
  /// For each test: the labels that go to its token, and what else it asks, which may be empty.
  struct Extra {
    std::vector<Label> labels;
    Predicate condition;
  };

  std::vector<std::string> names;
  std::vector<Extra> extras;
  /// On the whole match. It may be empty.
  Predicate constraint;
  /// A bit for each label that some condition reads.
  std::uint32_t read = 0;
  /// Whether the tests alone would find too much.
  bool decides_matches = false;
};

/// Hits of another query, of which a hit must have one within the span, or must have none.
struct Neighbours {
  Hits hits;
  bool is_wanted = true;
};

/// A query, looked up in an index.
struct Plan {
  /// Its tests in turn, if it is just so many tokens in a row. Otherwise empty.
  [[nodiscard]] Phrase phrase() const;
  /// Where the labels lie in every match of that phrase.
  [[nodiscard]] LabelOffsets offsets_in(const Phrase& phrase) const;
  /// No match has more tokens.
  [[nodiscard]] std::size_t longest() const;

  [[nodiscard]] Subcorpus documents(const Context& context) const {
    return subcorpus ? *subcorpus : Subcorpus(*index, "", context);
  }

  /// What the subcorpus has around a position, without a gap and within one document.
  [[nodiscard]] Document part_at(std::uint64_t position) const {
    return subcorpus ? subcorpus->part_at(position) : index->document_at(position);
  }
  /// The same, held to the regions that `within` names. It is empty where no match can be.
  [[nodiscard]] Document scope_at(std::uint64_t position) const;

  const IndexData* index;
  Node root;
  std::vector<TokenTest> tests;
  bool within_sentence = false;
  bool longest_match = false;
  /// None is the whole corpus.
  std::optional<Subcorpus> subcorpus;
  /// A token that a hit must have within the span.
  std::optional<TokenTest> company;
  Span span;
  /// A match lies inside one stretch of each.
  std::vector<Stretches> bounds;
  /// For each tag of the query, where it holds, in order.
  std::vector<std::vector<std::uint64_t>> edges;
  std::size_t most_tokens = kMaxMatchTokens;
  Labelling labelling;
  /// In place of a search, for a query whose hits depend on each other or on those of another.
  std::optional<Hits> settled;
  /// Whether those are no longer the pattern's own matches.
  bool is_expanded = false;
  std::vector<Neighbours> neighbours;
};

/// The locale says how case is ignored. Empty is the index's own.
Plan compile(const IndexData& index, const Query& query, const Context& context,
             const std::string& locale = "");
/// With no regard to `Plan::settled`. The plan's subcorpus, which may be set already, is narrowed.
void compile_pattern(ParsedQuery parsed, const QueryText& source, const std::string& locale,
                     const Context& context, Plan& plan);

/// For `Query::words`, which is tokenised as the corpus was.
Plan compile_words(const IndexData& index, const Query& given, const Context& context,
                   const std::string& locale);

}  // namespace wordwarp::concord
