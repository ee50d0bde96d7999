#pragma once

#include <memory>
#include <vector>

#include "triples/draft.hpp"

namespace wordwarp::triples {

/// All the terms in their final order, and the triples of this rank's predicates.
struct Numbered {
  base::WordList terms;
  /// For each final id, the place in `terms`.
  std::vector<std::uint32_t> order;
  /// The predicates of all ranks, rising.
  std::vector<TermId> predicates;
  /// Subjects and objects have their final ids. A predicate is given by its place in `predicates`.
  std::unique_ptr<io::Spool> triples;

  [[nodiscard]] std::string_view term(TermId id) const { return terms[order[id]]; }
};

/// Joins the draft with `old`, which may be null, and with the other ranks' drafts. Collective.
Numbered number_terms(std::unique_ptr<Draft> draft, const StoreFile* old,
                      const StoreOptions& options, const Context& context);

}  // namespace wordwarp::triples
