#include <fmt/core.h>

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "sync/communicator.hpp"
#include "triples/draft.hpp"
#include "triples/rdf_reader.hpp"
#include "triples/terms.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace triples {
namespace {

void write_triples(const StoreFile& store, std::size_t count,
                   const std::function<Triple(std::size_t)>& triple_at, const TextSink& sink,
                   const Context& context) {
  constexpr std::size_t kPerTask = 4096;
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text) {
    base::throw_if_cancelled(context);
    for (std::size_t i = begin; i < end; ++i) {
      const auto [subject, predicate, object] = triple_at(i);
      for (const TermId id : {subject, predicate, object}) text.append(store.term(id)) += ' ';
      text += ".\n";
    }
  };
  base::write_in_order(count, kPerTask, count > kPerTask ? thread_count(context) : 1, format, sink);
}

TermId find_node(const StoreFile& store, const std::string& typed) {
  std::vector<std::string> spellings{typed, bare_term(typed), fmt::format("<{}>", typed)};
  if (typed.starts_with(':'))
    spellings.push_back(fmt::format("<{}{}>", kWordNamespace, typed.substr(1)));
  if (typed.starts_with('"') && typed.rfind('"') > 0)
    spellings.push_back(read_term(typed, {"--node"}));
  for (const std::string& spelling : spellings) {
    if (const auto id = store.find(spelling)) return *id;
  }
  throw InputError(fmt::format("{} has no node \"{}\"; give a word, or a whole IRI",
                               store.container().path(), printable(typed)));
}

/// Collective. Finds the triples that lead from or to the nodes, over all ranks' predicates.
std::vector<Triple> triples_at(const StoreFile& store, std::span<const TermId> nodes,
                               Direction direction, const Context& context) {
  std::vector<Triple> found;
  for (std::size_t number = 0; number < store.predicates().size(); ++number) {
    base::throw_if_cancelled(context);
    const TermId predicate = store.predicates()[number];
    if (!is_own(store.term(predicate), context)) continue;
    for (const Section order : {kBySubject, kByObject}) {
      if (direction == (order == kBySubject ? Direction::kIn : Direction::kOut)) continue;
      const Pairs pairs = store.pairs(number, order);
      base::Stretch range;
      for (const TermId node : nodes) {
        range = pairs.find(node, kNoTerm, range.end);
        for (std::uint64_t i = range.begin; i < range.end; ++i) {
          found.push_back(order == kBySubject ? Triple{node, predicate, pairs.second(i)}
                                              : Triple{pairs.second(i), predicate, node});
        }
      }
    }
  }
  return sync::gather_values(context, std::move(found));
}

}  // namespace
}  // namespace triples

TripleStore TripleStore::open(const std::string& path) {
  return TripleStore(std::make_shared<triples::StoreFile>(path));
}

void TripleStore::verify(const Context& context) const { file_->container().verify(context); }
std::uint64_t TripleStore::size() const { return file_->triples(); }
std::uint64_t TripleStore::terms() const { return file_->terms(); }
std::uint64_t TripleStore::predicates() const { return file_->predicates().size(); }
std::uint64_t TripleStore::file_bytes() const { return file_->container().size(); }

std::uint64_t TripleStore::dictionary_bytes() const {
  return file_->container().section(triples::kTermOffsets).size() +
         file_->container().section(triples::kTermText).size();
}

std::uint64_t TripleStore::subgraph(const std::string& node, std::uint64_t hops,
                                    Direction direction, const TextSink& sink,
                                    const Context& context) const {
  using triples::TermId;
  std::vector<TermId> frontier{triples::find_node(*file_, node)};
  std::vector<bool> is_reached(file_->terms());
  is_reached[frontier[0]] = true;
  std::vector<triples::Triple> all;
  for (std::uint64_t hop = 0; hop < hops && !frontier.empty(); ++hop) {
    const std::vector<triples::Triple> found =
        triples::triples_at(*file_, frontier, direction, context);
    frontier.clear();
    for (const triples::Triple& triple : found) {
      for (const TermId end : {triple.subject, triple.object}) {
        if (file_->term(end).starts_with('"') || is_reached[end]) continue;
        is_reached[end] = true;
        frontier.push_back(end);
      }
    }
    std::ranges::sort(frontier);
    all.insert(all.end(), found.begin(), found.end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  if (is_first_rank(context))
    triples::write_triples(
        *file_, all.size(), [&](std::size_t i) { return all[i]; }, sink, context);
  return all.size();
}

void TripleStore::write_ntriples(const TextSink& sink, const Context& context) const {
  std::uint64_t done = 0;
  for (std::size_t number = 0; number < predicates(); ++number) {
    base::report_progress(context, {"writing", "triples", done, size()});
    const triples::Pairs pairs = file_->pairs(number, triples::kBySubject);
    const auto triple_at = [&](std::size_t i) {
      return triples::Triple{pairs.first(i), file_->predicates()[number], pairs.second(i)};
    };
    triples::write_triples(*file_, pairs.size(), triple_at, sink, context);
    done += pairs.size();
  }
}

}  // namespace wordwarp
