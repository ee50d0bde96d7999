#include "triples/draft.hpp"

#include "base/bytes.hpp"

namespace wordwarp::triples {

void Draft::take(TripleBatch& batch) {
  constexpr std::size_t kAhead = 16;
  const base::WordList& own = batch.terms.words();
  std::vector<base::WordTable::Key> keys(own.size());
  std::vector<TermId> ids(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) keys[i] = base::WordTable::key_of(own[i]);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (i + kAhead < own.size()) terms.prefetch(keys[i + kAhead]);
    ids[i] = terms.intern(own[i], keys[i]);
  }
  for (Triple& triple : batch.triples)
    triple = {ids[triple.subject], ids[triple.predicate], ids[triple.object]};
  triples.append(base::bytes_of(batch.triples));
  batch.triples.clear();
  batch.terms = {};
}

}  // namespace wordwarp::triples
