#include "stats/gram_rows.hpp"

#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "base/vector_sort.hpp"
#include "stats/measures.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp::stats {

using base::RecordOrder;

GramRows::GramRows(std::shared_ptr<const Lexicon> lexicon, const GramCode& code,
                   const base::RecordFilter& filter, std::uint64_t memory_bytes,
                   std::uint64_t tokens, const Context& context)
    : lexicon_(std::move(lexicon)),
      code_(code),
      words_(code.key().words),
      filter_(filter),
      tokens_(static_cast<double>(tokens)),
      floor_(filter.limit == 0 ? UINT64_MAX : 0) {
  // With ranks, the list is of more text than one rank was meant to hold, so its rows wait on disk.
  constexpr std::uint64_t kMostAmongRanks = std::uint64_t{64} << 20;
  if (has_other_ranks(context)) memory_bytes = std::min(memory_bytes, kMostAmongRanks);
  const auto add_shelf = [&](std::size_t stride, std::uint64_t bytes) {
    shelves_.push_back({stride, std::make_unique<io::Spool>(bytes, context.temp_directory)});
  };
  const std::size_t stride = words_ + base::kTallyWords;
  add_shelf(stride, memory_bytes / 8);
  for (std::uint64_t value = kRare; value > 0; --value) {
    add_shelf(value == 1 && filter.order == RecordOrder::kCount ? words_ : stride,
              memory_bytes / 7 / (value * value));
  }
}

/// The record's value in the sorting column. In alphabetical order, all grams have the value 1.
std::uint64_t GramRows::value_of(const std::uint64_t* record) const {
  if (filter_.order == RecordOrder::kKey) return 1;
  return sort::groups_in(record[words_ + (filter_.order == RecordOrder::kGroups ? 1 : 0)]);
}

std::uint64_t GramRows::least_useful_count() const {
  if (!is_decided_by_count()) return filter_.min_count;
  const std::uint64_t floor = floor_.load(std::memory_order_relaxed);
  const bool is_full = floor == UINT64_MAX || (floor > 0 && filter_.order == RecordOrder::kKey);
  return is_full ? UINT64_MAX : std::max(filter_.min_count, floor + 1);
}

bool GramRows::is_listed(const std::uint64_t* key) const {
  for (std::size_t place = 0; place < code_.n; ++place) {
    if (!lexicon_->is_listed(code_.id(key, place))) return false;
  }
  return true;
}

void GramRows::sift(std::span<const std::uint64_t> records, Sifted& sifted) const {
  const std::size_t stride = words_ + base::kTallyWords;
  const std::uint64_t floor = floor_.load(std::memory_order_relaxed);
  const bool lists_all = lexicon_->lists_all();
  std::uint64_t listed = 0;
  for (const std::uint64_t* record = records.data(); record != records.data() + records.size();
       record += stride) {
    if (record[words_] < filter_.min_count || (!lists_all && !is_listed(record))) continue;
    if (sort::groups_in(record[words_ + 1]) < filter_.min_groups) continue;
    ++listed;
    const std::uint64_t value = value_of(record);
    if (value <= floor) continue;
    const std::size_t shelf = value > kRare ? 0 : kRare + 1 - value;
    for (std::size_t word = 0; word < shelves_[shelf].stride; ++word)
      sifted.shelves[shelf].push_back(record[word]);
  }
  sifted.listed += listed;
}

void GramRows::raise_floor(std::uint64_t value, std::uint64_t times) {
  constexpr std::uint64_t kLargestWatchedLimit = 1 << 20;
  if (filter_.limit > kLargestWatchedLimit) return;
  for (; times > 0 && value > floor_; --times) {
    if (best_.size() == filter_.limit) best_.pop();
    best_.push(value);
    if (best_.size() == filter_.limit) floor_ = best_.top();
  }
}

void GramRows::add(const Sifted& sifted) {
  size_ += sifted.listed;
  const std::vector<std::uint64_t>& frequent = sifted.shelves[0];
  frequent_.insert(frequent_.end(), frequent.begin(), frequent.end());
  for (std::size_t at = 0; at < frequent.size(); at += shelves_[0].stride)
    raise_floor(value_of(&frequent[at]), 1);
  for (std::size_t number = 1; number < shelves_.size(); ++number) {
    Shelf& shelf = shelves_[number];
    const std::vector<std::uint64_t>& records = sifted.shelves[number];
    if (records.empty() || shelf.size() >= filter_.limit) continue;
    shelf.spool->append(base::bytes_of(records));
    raise_floor(kRare + 1 - number, records.size() / shelf.stride);
  }
}

void GramRows::add(std::span<const std::uint64_t> records) {
  Sifted sifted;
  sift(records, sifted);
  add(sifted);
}

std::uint64_t GramRows::finish() {
  const std::size_t stride = shelves_[0].stride;
  std::vector<base::Wide> order;
  for (std::size_t at = 0; at < frequent_.size(); at += stride)
    order.push_back((base::Wide{~value_of(&frequent_[at])} << 64) | at);
  base::sort_ascending(order);
  std::vector<std::uint64_t> sorted;
  for (const base::Wide key : order) {
    const auto record = std::span(frequent_).subspan(static_cast<std::size_t>(key), stride);
    sorted.insert(sorted.end(), record.begin(), record.end());
    if (sorted.size() >= 8192) shelves_[0].spool->append(base::bytes_of(std::exchange(sorted, {})));
  }
  shelves_[0].spool->append(base::bytes_of(sorted));
  frequent_ = {};
  return size_;
}

RowBlock GramRows::fetch(base::Stretch rows) const {
  std::vector<std::uint32_t> ids(rows.size() * code_.n);
  std::vector<double> values(3 * rows.size());
  std::uint32_t* id = ids.data();
  double* value = values.data();
  std::uint64_t first = 0;
  for (const Shelf& shelf : shelves_) {
    const base::Stretch own = rows.within({first, first + shelf.size()});
    std::vector<std::uint64_t> records(own.size() * shelf.stride);
    if (!records.empty())
      shelf.spool->read((own.begin - first) * shelf.stride * 8, base::writable_bytes_of(records));
    const bool has_counts = shelf.stride > words_;
    for (std::size_t at = 0; at < records.size(); at += shelf.stride, value += 3) {
      for (std::size_t place = 0; place < code_.n; ++place) *id++ = code_.id(&records[at], place);
      value[0] = has_counts ? static_cast<double>(records[at + words_]) : 1;
      value[1] = per_million(value[0], tokens_);
      value[2] = has_counts ? static_cast<double>(sort::groups_in(records[at + words_ + 1])) : 1;
    }
    first += shelf.size();
  }
  return {spell(ids), std::move(values)};
}

/// All the words are found before any is copied, so that their cache misses overlap.
base::WordList GramRows::spell(std::span<const std::uint32_t> ids) const {
  constexpr std::size_t kWideCopy = 16;
  const std::string_view all = lexicon_->words().text();
  std::vector<std::string_view> words(ids.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    words[i] = lexicon_->words()[ids[i]];
    __builtin_prefetch(words[i].data());
    size += words[i].size() + 1;
  }
  std::string text(size + kWideCopy, ' ');
  std::vector<std::uint64_t> offsets((ids.size() / code_.n) + 1);
  char* out = text.data();
  for (std::size_t row = 1, i = 0; row < offsets.size(); ++row) {
    for (std::size_t place = 0; place < code_.n; ++place) {
      const std::string_view word = words[i++];
      if (word.size() <= kWideCopy && all.end() - word.begin() >= std::ptrdiff_t{kWideCopy}) {
        std::memcpy(out, word.data(), kWideCopy);
      } else {
        word.copy(out, word.size());
      }
      out += word.size();
      *out++ = ' ';
    }
    offsets[row] = --out - text.data();
  }
  text.resize(offsets.back());
  return {std::move(text), std::move(offsets)};
}

}  // namespace wordwarp::stats
