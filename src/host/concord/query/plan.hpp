#pragma once

#include <optional>
#include <vector>

#include "concord/query/subcorpus.hpp"
#include "concord/query/syntax.hpp"
#include "concord/query/token_test.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

using Phrase = std::vector<const TokenTest*>;

/// A query, looked up in an index.
struct Plan {
  /// Its tests in turn, if it is just so many tokens in a row. Otherwise empty.
  [[nodiscard]] Phrase phrase() const;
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
  /// What a hit must have within the span.
  std::optional<TokenTest> company;
  Span span;
  /// A match lies inside one stretch of each.
  std::vector<Stretches> bounds;
  /// For each tag of the query, where it holds, in order.
  std::vector<std::vector<std::uint64_t>> edges;
};

/// The locale says how case is ignored. Empty is the index's own.
Plan compile(const IndexData& index, const Query& query, const Context& context,
             const std::string& locale = "");
/// With one more filter, which may be empty.
Plan compile_within(const IndexData& index, Query query, const std::string& where,
                    const Context& context, const std::string& locale);

/// For `Query::words`, which is tokenised as the corpus was.
Plan compile_words(const IndexData& index, const Query& given, const Context& context,
                   const std::string& locale);

}  // namespace wordwarp::concord
