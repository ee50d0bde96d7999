#include "concord/resident/card_jobs.hpp"

#include <algorithm>
#include <bit>

#include "concord/lines/line_keys.hpp"
#include "concord/resident/card_search.hpp"
#include "kernels/corpus/lines.hpp"
#include "sort/cuda_outlet.hpp"
#include "sort/cuda_sort.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::concord {
namespace {

using Goal = LineOrder::Goal;
using kernels::LineKey;

/// With no `node_words`, the node stays one key.
std::vector<LineKey> keys_on_card(const LineOrder& order, std::uint32_t node_words = 0) {
  if (order.goal == Goal::kSample) return {{0, LineKey::Kind::kDraw}};
  std::vector<LineKey> keys;
  for (const SortKey& key : order.keys) {
    const auto add = [&](LineKey::Kind kind, int distance) {
      keys.push_back({static_cast<std::uint16_t>(distance), kind, key.descending});
    };
    if (key.kind != SortKey::Kind::kWord) {
      add(key.kind == SortKey::Kind::kRandom ? LineKey::Kind::kRandom : LineKey::Kind::kDocument,
          0);
    } else if (key.offset != 0) {
      add(key.offset < 0 ? LineKey::Kind::kLeft : LineKey::Kind::kRight, std::abs(key.offset) - 1);
    } else if (node_words == 0) {
      add(LineKey::Kind::kWholeNode, 0);
    } else {
      for (std::uint32_t word = 0; word < node_words; ++word)
        add(LineKey::Kind::kNode, static_cast<int>(word));
    }
  }
  return keys;
}

/// One card's part of `find_lines`.
class LineFinder {
 public:
  std::vector<std::uint64_t> records;
  std::vector<std::uint64_t> run_ends;
  std::uint64_t total = 0;
  std::uint32_t longest = 1;
  double sort_seconds = 0;

  void run(Card& card, const Plan& plan, const LineOrder& order, const Alphabet& alphabet,
           const Context& context) {
    space_ = &card.space();
    const device::Workspace::Scope scope(*space_);
    const CardSearch search(card, plan, context);
    const std::vector<LineKey> keys = keys_on_card(order);
    kernels::Lines lines{
        .words = card.words(alphabet),
        .documents = card.documents(),
        .keys = space_->send<LineKey>(keys),
        .key_count = static_cast<std::uint32_t>(keys.size()),
        .seed = order.goal == Goal::kSample ? sample_seed(order.seed) : shuffle_seed(order.seed)};
    card.keep_columns(context);
    const sort::Outlet outlet(*space_, 1);
    const bool sorts = order.goal == Goal::kAllSorted;
    if (sorts) spelled_out_ = space_->take<LineKey>(keys.size() + search.longest());
    std::uint32_t reach = 0;
    for (const LineKey& key : keys) reach = std::max<std::uint32_t>(reach, key.distance + 1);

    const auto visit = [&](const kernels::Slab& slab) {
      lines.slab = slab;
      lines.hits = search.find(slab);
      fetch_totals(lines.hits);
      if (sorts) return sort_and_fetch(lines, order, outlet);
      if (order.goal == Goal::kAll)
        return fetch(lines, {nullptr, lines.hits.count, nullptr, lines.hits.most}, outlet);
      if (order.count > 0) fetch(lines, kernels::choose_lines(lines, order.count, *space_), outlet);
    };
    card.for_each_slab(
        search.margin() + reach,
        kernels::kBytesToSearch + (sorts ? sort::kBytesToSort : kernels::kBytesToChoose), context,
        visit);
    space_->wait();
  }

 private:
  void fetch_totals(const kernels::Hits& hits) {
    space_->fetch<std::uint32_t>(hits.count, 1, 1,
                                 [this](auto count) { total += in_last_slab_ = count[0]; });
    space_->fetch<std::uint32_t>(hits.longest, 1, 1,
                                 [this](auto own) { longest = std::max(longest, own[0]); });
  }

  void fetch(const kernels::Lines& lines, const kernels::Choice& choice,
             const sort::Outlet& outlet) {
    outlet.fetch(
        choice, [&](const auto& batch) { kernels::write_hits(lines, choice, batch, *space_); },
        [this](auto some) { records.insert(records.end(), some.begin(), some.end()); });
  }

  void sort_and_fetch(kernels::Lines lines, const LineOrder& order, const sort::Outlet& outlet) {
    space_->wait();
    const std::uint32_t count = in_last_slab_;
    if (count == 0) return;
    const Stopwatch watch;
    const std::vector<LineKey> keys = keys_on_card(order, longest);
    space_->send_bytes(spelled_out_, keys.data(), keys.size() * sizeof(LineKey));
    lines.keys = spelled_out_;
    std::vector<int> bits(keys.size());
    std::ranges::transform(keys, bits.begin(), [&](const LineKey& key) {
      return key.kind >= LineKey::Kind::kDocument ? 32 : std::bit_width(lines.words.count);
    });
    const auto pack = [&](const kernels::KeyGroup& group, const std::uint32_t* rows,
                          std::uint64_t* packed) {
      kernels::pack_line_keys(lines, group, rows, count, packed, *space_);
    };
    const std::uint32_t* sorted = sort::radix_sort(count, bits, pack, *space_);
    space_->wait();
    sort_seconds += watch.seconds();
    run_ends.push_back(total);
    records.reserve(total);
    fetch(lines, {sorted, lines.hits.count, nullptr, count}, outlet);
  }

  device::Workspace* space_ = nullptr;
  LineKey* spelled_out_ = nullptr;
  std::uint32_t in_last_slab_ = 0;
};

}  // namespace

CardLines find_lines(const Cards& cards, const Plan& plan, const LineOrder& order,
                     const Alphabet& alphabet, const Context& context) {
  std::vector<LineFinder> finders(cards.size());
  cards.for_each([&](Card& card, std::size_t number) {
    finders[number].run(card, plan, order, alphabet, context);
  });
  CardLines all;
  std::vector<std::uint64_t>& starts = all.hits.starts;
  for (LineFinder& own : finders) {
    for (const std::uint64_t end : own.run_ends) all.run_ends.push_back(starts.size() + end);
    if (starts.empty()) starts.swap(own.records);
    starts.insert(starts.end(), own.records.begin(), own.records.end());
    all.total += own.total;
    all.hits.longest = std::max<std::size_t>(all.hits.longest, own.longest);
    all.sort_seconds = std::max(all.sort_seconds, own.sort_seconds);
  }
  all.hits.lengths.resize(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    all.hits.lengths[i] = starts[i] % (1U << kernels::kHitLengthBits);
    starts[i] >>= kernels::kHitLengthBits;
  }
  return all;
}

std::vector<std::uint64_t> count_hits_in(const Cards& cards, const Plan& plan,
                                         std::span<const base::Stretch> stretches,
                                         const Context& context) {
  std::vector<std::vector<std::uint64_t>> counts(cards.size());
  cards.for_each([&](Card& card, std::size_t number) {
    device::Workspace& space = card.space();
    const CardSearch search(card, plan, context);
    const kernels::Stretches on_card = card.stretches(stretches);
    auto* sums = space.take_zeroed<std::uint64_t>(stretches.size());
    card.keep_columns(context);
    card.for_each_slab(search.margin(), kernels::kBytesToSearch, context,
                       [&](const kernels::Slab& slab) {
                         kernels::count_hits_in(slab, search.find(slab), on_card, sums, space);
                       });
    space.fetch<std::uint64_t>(sums, stretches.size(), 1, [&](auto some) {
      counts[number].insert(counts[number].end(), some.begin(), some.end());
    });
    space.wait();
  });
  for (const std::vector<std::uint64_t>& own : std::span(counts).subspan(1))
    std::ranges::transform(counts[0], own, counts[0].begin(), std::plus());
  return std::move(counts[0]);
}

}  // namespace wordwarp::concord
