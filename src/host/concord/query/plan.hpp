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

/// A query's labels and the conditions that read them. A `TokenTest` cannot, as it sees one token.
struct Labelling {
  /// What goes with each test: the labels that its token gets, and any condition that reads labels.
  struct Extra {
    std::vector<Label> labels;
    Predicate condition;
  };

  std::vector<std::string> names;
  std::vector<Extra> extras;
  /// The condition on the whole match, which may be empty.
  Predicate constraint;
  /// A bit for each label that some condition reads.
  std::uint32_t read = 0;
  /// Whether the tests alone would find too many matches, so that the labels must be followed.
  bool decides_matches = false;
};

/// The hits of another query. A hit must have one of them within the span or, if unwanted, none.
struct Neighbours {
  Hits hits;
  bool is_wanted = true;
};

/// A query, looked up in an index.
struct Plan {
  /// The query's tests in order, if it is just a fixed number of tokens in a row. Otherwise empty.
  [[nodiscard]] Phrase phrase() const;
  /// Where the labels lie in every match of that phrase.
  [[nodiscard]] LabelOffsets offsets_in(const Phrase& phrase) const;
  /// An upper bound on the tokens in a match.
  [[nodiscard]] std::size_t longest() const;

  [[nodiscard]] Subcorpus documents(const Context& context) const {
    return subcorpus ? *subcorpus : Subcorpus(*index, "", context);
  }

  /// The unbroken stretch of the subcorpus around a position, within one document.
  [[nodiscard]] Document part_at(std::uint64_t position) const {
    return subcorpus ? subcorpus->part_at(position) : index->document_at(position);
  }
  /// Like `part_at`, but held to the regions that `within` names. It is empty where no match can
  /// be.
  [[nodiscard]] Document scope_at(std::uint64_t position) const;

  const IndexData* index;
  Node root;
  std::vector<TokenTest> tests;
  bool within_sentence = false;
  bool longest_match = false;
  /// With no subcorpus, the whole corpus is searched.
  std::optional<Subcorpus> subcorpus;
  /// A token that a hit must have within the span.
  std::optional<TokenTest> company;
  Span span;
  /// A match must lie inside one stretch of each of these lists.
  std::vector<Stretches> bounds;
  /// For each tag of the query, where it holds, in order.
  std::vector<std::vector<std::uint64_t>> edges;
  std::size_t most_tokens = kMaxMatchTokens;
  Labelling labelling;
  /// Hits that were found in advance and take the place of a search. A query has them if its hits
  /// depend on each other, or on those of another query.
  std::optional<Hits> settled;
  /// Whether the settled hits are whole regions or were expanded, and so are not the pattern's
  /// matches.
  bool is_expanded = false;
  std::vector<Neighbours> neighbours;
};

/// The locale says how case is ignored. Empty is the index's own.
Plan compile(const IndexData& index, const Query& query, const Context& context,
             const std::string& locale = "");
/// Compiles just the pattern, and leaves `Plan::settled` alone. The plan's subcorpus, which may be
/// set already, is narrowed.
void compile_pattern(ParsedQuery parsed, const QueryText& source, const std::string& locale,
                     const Context& context, Plan& plan);

/// For `Query::words`, which is tokenised as the corpus was.
Plan compile_words(const IndexData& index, const Query& given, const Context& context,
                   const std::string& locale);

}  // namespace wordwarp::concord
