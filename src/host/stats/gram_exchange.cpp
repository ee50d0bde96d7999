#include "stats/gram_exchange.hpp"

namespace wordwarp::stats {
namespace {

/// A round's messages stay large however many ranks divide it.
std::size_t records_per_round(int ranks) { return std::max(131'072, 2048 * ranks); }

}  // namespace

GramExchange::GramExchange(const sort::TallyJob& own, GramRows& rows, const Context& context)
    : ranks_(context.ranks),
      rows_(&rows),
      words_(own.shape.words),
      stride_(words_ + base::kTallyWords),
      jobs_(sync::gather_values(context, std::vector{own})),
      slice_(own) {}

void GramExchange::add(std::span<const std::uint64_t> records) {
  const std::size_t full = records_per_round(ranks_->size()) * stride_;
  while (!records.empty()) {
    const auto some = records.first(std::min(records.size(), full - waiting_.size()));
    waiting_.insert(waiting_.end(), some.begin(), some.end());
    records = records.subspan(some.size());
    while (waiting_.size() == full) run_round(false);
  }
}

void GramExchange::finish() {
  while (run_round(true)) {
  }
}

std::vector<std::uint64_t> GramExchange::agree_on_parts(bool has_ended) {
  // Each rank proposes to cut its own records evenly.
  const std::size_t count = waiting_.size() / stride_;
  std::vector<std::uint64_t> own;
  for (int part = 1; count > 0 && part <= ranks_->size(); ++part) {
    const std::uint64_t* key = &waiting_[(count - 1) * part / ranks_->size() * stride_];
    own.insert(own.end(), key, key + words_);
  }
  // Of the ranks that are still counting, the proposal with the lowest last key wins, since all
  // have got past its keys. Once every rank has ended, the one with the highest last key wins.
  std::vector<std::uint64_t> best;
  bool best_has_ended = true;
  ranks_->gather(base::Packer().value(has_ended).values(own).take(), [&](const std::string& bytes) {
    base::Unpacker message(bytes);
    const bool is_at_end = message.value<bool>();
    const auto keys = message.values<std::uint64_t>();
    if (keys.empty() || (is_at_end && !best_has_ended)) return;
    const std::size_t last = keys.size() - words_;
    if (best.empty() || is_at_end != best_has_ended ||
        sort::is_before(&keys[last], &best[last], words_) != is_at_end) {
      best = keys;
      best_has_ended = is_at_end;
    }
  });
  const std::string bytes =
      ranks_->broadcast(base::Packer().value(rows_->floor()).values(best).take());
  base::Unpacker agreed(bytes);
  rows_->adopt_floor(agreed.value<std::uint64_t>());
  return agreed.values<std::uint64_t>();
}

bool GramExchange::run_round(bool has_ended) {
  const std::vector<std::uint64_t> last_keys = agree_on_parts(has_ended);
  if (last_keys.empty()) return false;
  std::vector<std::string> parts;
  std::size_t end = 0;
  for (std::size_t key = 0; key < last_keys.size(); key += words_) {
    const std::size_t begin = end;
    while (end < waiting_.size() && !sort::is_before(&last_keys[key], &waiting_[end], words_))
      end += stride_;
    parts.push_back(base::Packer().values(std::span(waiting_).subspan(begin, end - begin)).take());
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(end));

  parts = ranks_->all_to_all(std::move(parts));
  slice_.clear();
  for (std::size_t rank = 0; rank < parts.size(); ++rank)
    slice_.add(base::Unpacker(parts[rank]).values<std::uint64_t>(), jobs_[rank]);
  slice_.add_up();
  pass_on(slice_.sums());
  return true;
}

void GramExchange::pass_on(std::span<const std::uint64_t> sums) {
  GramRows::Sifted sifted;
  rows_->sift(sums, sifted);
  base::Packer own;
  own.value(sifted.listed);
  for (const std::vector<std::uint64_t>& shelf : sifted.shelves) own.values(shelf);
  ranks_->gather(own.take(), [&](const std::string& bytes) {
    base::Unpacker message(bytes);
    sifted.listed = message.value<std::uint64_t>();
    for (std::vector<std::uint64_t>& shelf : sifted.shelves)
      shelf = message.values<std::uint64_t>();
    rows_->add(sifted);
  });
}

}  // namespace wordwarp::stats
