#include "triples/numbering.hpp"

#include <algorithm>
#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::triples {
namespace {

constexpr std::uint64_t kBlockTriples = 1 << 18;

std::vector<Triple> read_block(const Draft& draft, std::uint64_t block) {
  const base::Stretch own =
      base::Stretch{0, draft.size()}.within({block * kBlockTriples, (block + 1) * kBlockTriples});
  std::vector<Triple> triples(own.size());
  if (own.size() > 0)
    draft.triples.read(own.begin * sizeof(Triple), base::writable_bytes_of(triples));
  return triples;
}

void add_own_part_of(const StoreFile& old, const Context& context, Draft& draft) {
  std::vector<TermId> ids(old.terms());
  for (TermId id = 0; id < old.terms(); ++id) ids[id] = draft.terms.intern(old.term(id));
  const auto id_now = [&](TermId id) {
    if (id >= ids.size()) old.container().throw_damaged("its pairs");
    return ids[id];
  };
  std::vector<Triple> block;
  for (std::size_t number = 0; number < old.predicates().size(); ++number) {
    const TermId predicate = old.predicates()[number];
    if (!is_own(old.term(predicate), context)) continue;
    const Pairs pairs = old.pairs(number, kBySubject);
    for (std::uint64_t i = 0; i < pairs.size(); ++i) {
      block.push_back({id_now(pairs.first(i)), id_now(predicate), id_now(pairs.second(i))});
      if (block.size() < kBlockTriples && i + 1 < pairs.size()) continue;
      base::throw_if_cancelled(context);
      draft.triples.append(base::bytes_of(block));
      block.clear();
    }
  }
}

void learn_others_terms(sync::Communicator& ranks, base::WordTable& terms) {
  for (const std::string& bytes : ranks.all_gather(base::Packer().words(terms.words()).take())) {
    const base::WordList theirs = base::Unpacker(bytes).words();
    for (std::size_t i = 0; i < theirs.size(); ++i) terms.intern(theirs[i]);
  }
}

/// Packs a sort key: up to eleven bytes of the term from `depth` on, their number, and the id.
base::Wide key_of(std::string_view term, std::size_t depth, std::uint32_t id) {
  const std::string_view part = term.substr(std::min(depth, term.size()), 11);
  base::Wide key = 0;
  for (std::size_t i = 0; i < 11; ++i)
    key = (key << 8) | (i < part.size() ? static_cast<unsigned char>(part[i]) : 0);
  return (((key << 8) | part.size()) << 32) | id;
}

/// IRIs share long beginnings, so ties are sorted again by their next bytes, level by level.
std::vector<std::uint32_t> byte_order(const base::WordList& terms, const Context& context) {
  const unsigned threads = thread_count(context);
  base::PageArray<base::Wide> keys(terms.size());
  for (std::uint32_t id = 0; id < terms.size(); ++id) keys[id] = id;
  base::Runs ties{keys.span()};
  for (std::size_t depth = 0; !ties.empty(); depth += 11) {
    base::throw_if_cancelled(context);
    std::vector<base::Runs> next(threads);
    base::parallel_for(ties.size(), threads, [&](std::size_t run, unsigned worker) {
      for (base::Wide& key : ties[run]) {
        const auto id = static_cast<std::uint32_t>(key);
        key = key_of(terms[id], depth, id);
      }
      base::sort_ascending(ties[run]);
      std::ranges::copy(base::find_ties(ties[run], 32), std::back_inserter(next[worker]));
    });
    ties.clear();
    for (const base::Runs& found : next) ties.insert(ties.end(), found.begin(), found.end());
  }
  std::vector<std::uint32_t> order(terms.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = static_cast<std::uint32_t>(keys[i]);
  return order;
}

std::vector<TermId> find_predicates(const Draft& draft, std::span<const TermId> final_ids,
                                    const Context& context) {
  std::vector<bool> is_seen(final_ids.size());
  std::vector<TermId> found;
  for (std::uint64_t block = 0; block * kBlockTriples < draft.size(); ++block) {
    for (const Triple& triple : read_block(draft, block)) {
      if (!is_seen[triple.predicate]) found.push_back(final_ids[triple.predicate]);
      is_seen[triple.predicate] = true;
    }
  }
  found = sync::gather_values(context, found);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

/// Sends each triple to its predicate's rank, and returns what all have sent to this one.
std::string exchange(std::span<const Triple> triples, std::span<const int> owners,
                     sync::Communicator& ranks) {
  std::vector<std::string> shares(ranks.size());
  for (const Triple& triple : triples)
    shares[owners[triple.predicate]] += base::bytes_of(std::span(&triple, 1));
  std::string own = std::move(shares[ranks.rank()]);
  for (int to = 0; to < ranks.size(); ++to) {
    if (to != ranks.rank()) ranks.send(to, sync::Channel::kShards, std::move(shares[to]));
  }
  for (int from = 0; from < ranks.size(); ++from) {
    if (from != ranks.rank()) own += ranks.receive(from, sync::Channel::kShards).bytes;
  }
  return own;
}

}  // namespace

Numbered number_terms(std::unique_ptr<Draft> draft, const StoreFile* old,
                      const StoreOptions& options, const Context& context) {
  sync::Communicator* ranks = sync::ranks_of(context);
  if (ranks != nullptr) learn_others_terms(*ranks, draft->terms);
  if (old != nullptr) add_own_part_of(*old, context, *draft);
  Numbered numbered{std::move(draft->terms).take_words()};
  numbered.order = byte_order(numbered.terms, context);
  std::vector<TermId> final_ids(numbered.order.size());
  for (TermId id = 0; id < final_ids.size(); ++id) final_ids[numbered.order[id]] = id;

  numbered.predicates = find_predicates(*draft, final_ids, context);
  std::vector<std::uint32_t> numbers(final_ids.size());
  std::vector<int> owners;
  for (const TermId predicate : numbered.predicates) {
    numbers[numbered.order[predicate]] = static_cast<std::uint32_t>(owners.size());
    owners.push_back(owner_of(numbered.term(predicate), context));
  }

  numbered.triples = std::make_unique<io::Spool>(options.memory_bytes / 8, context.temp_directory);
  const auto most = std::ranges::max(sync::gather_values<std::uint64_t>(context, {draft->size()}));
  for (std::uint64_t block = 0; block * kBlockTriples < most; ++block) {
    base::throw_if_cancelled(context);
    std::vector<Triple> triples = read_block(*draft, block);
    for (Triple& triple : triples)
      triple = {final_ids[triple.subject], numbers[triple.predicate], final_ids[triple.object]};
    numbered.triples->append(ranks != nullptr ? exchange(triples, owners, *ranks)
                                              : base::bytes_of(triples));
  }
  return numbered;
}

}  // namespace wordwarp::triples
