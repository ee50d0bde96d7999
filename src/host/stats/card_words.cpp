#include <algorithm>
#include <deque>

#include "concord/resident/card_search.hpp"
#include "kernels/corpus/words.hpp"
#include "sort/cuda_outlet.hpp"
#include "stats/card_lexicon.hpp"
#include "stats/card_lists.hpp"

namespace wordwarp::stats {
namespace {

using concord::Card;
using concord::Cards;
using kernels::WordTally;

/// Counts the documents of each word, for a card's slabs in turn.
class DocumentCounter {
 public:
  explicit DocumentCounter(Card& card) : card_(&card), documents_(card.documents()) {}

  /// Call this after the card has kept its columns.
  void take_memory() {
    // A table for this many tokens stays in a large card's cache.
    constexpr std::uint64_t kMostPlaces = 1 << 21;
    device::Workspace& space = card_->space();
    if (card_->index().documents() > 1)
      most_places_ = std::min({kMostPlaces, card_->share().size(), space.free_bytes() / 64});
    seen_ = {space.take_zeroed<std::uint64_t>(2 * most_places_),
             static_cast<std::uint32_t>(2 * most_places_)};
  }

  /// Short documents go many at a time. One that is long, or that the slab cuts, goes alone.
  void count(const kernels::MarkedWords& marked) const {
    const concord::IndexData& index = card_->index();
    const std::uint64_t origin = marked.slab.origin;
    const std::uint64_t last = origin + marked.slab.end;
    for (std::uint64_t at = origin + marked.slab.begin, end = 0; at < last; at = end) {
      const concord::Document first = index.document_at(at);
      const std::uint64_t bound = std::min(last, at + most_places_);
      const bool is_alone = at > first.begin || first.end > bound;
      end = bound < index.tokens() ? index.document_at(bound).begin : bound;
      if (is_alone) end = std::min(first.end, last);
      kernels::count_documents(marked, static_cast<std::uint32_t>(at - origin),
                               static_cast<std::uint32_t>(end - origin),
                               static_cast<std::uint32_t>(first.number), documents_,
                               is_alone ? kernels::SeenPairs() : seen_, card_->space());
    }
  }

 private:
  Card* card_;
  kernels::Stretches documents_;
  std::uint64_t most_places_ = 0;
  kernels::SeenPairs seen_{};
};

/// Counts the card's share into `tallies` on the same card. With no node, the whole subcorpus
/// counts.
void count_share(Card& card, const WordJob& job, const concord::Plan* node, WordTally* tallies,
                 const Context& context) {
  device::Workspace& space = card.space();
  const device::Workspace::Scope scope(space);
  const kernels::Words words = words_on(card, *job.lexicon);
  space.stream().zero_bytes(tallies, (words.count + kernels::kTotalTallies) * sizeof(WordTally));
  const kernels::Stretches parts = card.parts(job.subcorpus);
  DocumentCounter documents(card);
  std::optional<concord::CardSearch> search;
  if (node != nullptr) search.emplace(card, *node, context);
  card.keep_columns(context);
  documents.take_memory();

  const kernels::Span span{job.around.span.first, job.around.span.last};
  const std::uint32_t reach =
      search ? search->longest() + std::max(std::abs(span.first), std::abs(span.last)) : 0;
  const auto visit = [&](const kernels::Slab& slab) {
    const kernels::MarkedWords marked{slab, space.take<std::uint8_t>(slab.size), words, tallies};
    if (search) {
      kernels::mark_windows(marked, search->find(slab, reach), span, parts, space);
    } else {
      kernels::mark_parts(marked, parts, space);
    }
    kernels::count_words(marked, space);
    documents.count(marked);
  };
  card.for_each_slab(search ? search->margin(reach) : 0, search ? 1 + kernels::kBytesToSearch : 1,
                     context, visit);
}

/// Counts on all cards into `sums` on the first card, which is left current.
void count_all(const Cards& cards, const WordJob& job, const concord::Plan* node, WordTally* sums,
               const Context& context) {
  const std::uint32_t size = job.lexicon->size() + kernels::kTotalTallies;
  std::deque<device::Workspace::Scope> scopes;
  std::vector<WordTally*> tallies{sums};
  for (std::size_t i = 1; i < cards.size(); ++i) {
    scopes.emplace_back(cards[i].space());
    tallies.push_back(cards[i].space().take<WordTally>(size));
  }
  cards.for_each(
      [&](Card& card, std::size_t i) { count_share(card, job, node, tallies[i], context); });
  cards.meet();
  cards[0].use();
  device::Workspace& first = cards[0].space();
  for (std::size_t i = 1; i < cards.size(); ++i) {
    const device::Workspace::Scope scope(first);
    auto* later = first.take<WordTally>(size);
    first.stream().copy_bytes(later, first.gpu().id, tallies[i], cards[i].space().gpu().id,
                              size * sizeof(WordTally));
    kernels::add_tallies(later, size, sums, first);
  }
  cards.meet();
}

}  // namespace

CountedWords count_on_cards(const Cards& cards, const WordJob& job, const Context& context) {
  const Lexicon& lexicon = *job.lexicon;
  const std::uint32_t size = lexicon.size() + kernels::kTotalTallies;
  device::Workspace& space = cards[0].space();
  cards[0].use();
  const auto* totals = static_cast<const WordTally*>(space.keep(
      "tallies of " + lexicon.name() + " in " + job.subcorpus->digest(), size * sizeof(WordTally),
      [&](void* sums) { count_all(cards, job, nullptr, static_cast<WordTally*>(sums), context); }));
  kernels::WordRows rows{totals,
                         totals,
                         lexicon.size(),
                         unlisted_on(cards[0], lexicon),
                         std::max<std::uint64_t>(job.options->min_count, 1),
                         job.options->min_documents,
                         job.order,
                         job.around.counts_hits};
  if (job.node != nullptr) {
    auto* in_windows = space.take<WordTally>(size);
    count_all(cards, job, job.node, in_windows, context);
    rows.tallies = in_windows;
  }

  CountedWords found;
  const sort::Outlet outlet(space, kernels::kWordRecordWords);
  const kernels::Choice choice =
      kernels::choose_words(rows, job.options->limit.value_or(UINT64_MAX), space);
  space.fetch<std::uint32_t>(choice.eligible, 1, 1,
                             [&](auto count) { found.rows_before_limit = count[0]; });
  space.fetch<WordTally>(rows.tallies + lexicon.size(), kernels::kTotalTallies,
                         kernels::kTotalTallies, [&](auto sums) {
                           found.tokens_in_windows = sums[0].count;
                           found.hits = sums[1].count;
                         });
  outlet.fetch(
      choice, [&](const auto& batch) { kernels::write_words(rows, choice, batch, space); },
      [&](std::span<const std::uint64_t> words) {
        for (; !words.empty(); words = words.subspan(kernels::kWordRecordWords))
          found.rows.push_back({words[0], words[1], words[2], words[3]});
      });
  space.wait();
  return found;
}

}  // namespace wordwarp::stats
