#include "corpus/phrase_counts.hpp"

#include <optional>

#include "base/parallel.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::corpus {

JoinedWords::JoinedWords(std::string delimiter, std::span<const std::string> connectors)
    : delimiter_(std::move(delimiter)) {
  if (connectors.empty()) return;
  const auto table = std::make_shared<base::WordTable>();
  for (const std::string& connector : connectors) table->intern(connector);
  connectors_ = table;
}

JoinedWords::Span JoinedWords::append(std::string_view word) {
  const std::size_t begin = size_;
  const std::size_t end = begin + word.size();
  size_ = end + delimiter_.size();
  if (text_.size() < size_ + base::WordTable::kKeyPadding) {
    if (size_ > UINT32_MAX / 4)
      throw InputError("a sentence has over a gigabyte; cut it into several");
    text_.resize(2 * (size_ + base::WordTable::kKeyPadding));
  }
  word.copy(&text_[begin], word.size());
  for (std::size_t i = 0; i < delimiter_.size(); ++i) text_[end + i] = delimiter_[i];
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

void PhraseCounts::Batch::add_sentence(std::span<const std::string_view> words) {
  const auto wait = [&](JoinedWords::Span span) {
    spans[shard_of(text[span])].push_back(span);
    ++size;
  };
  std::optional<std::uint32_t> last_begin;
  for (const std::string_view word : words) {
    const JoinedWords::Span span = text.append(word);
    if (text.is_connector(word)) continue;
    wait(span);
    if (last_begin) wait({*last_begin, span.end});
    last_begin = span.begin;
  }
}

void PhraseCounts::Shard::count(std::span<const JoinedWords::Span> waiting,
                                const JoinedWords& text) {
  constexpr std::size_t kAtOnce = 256;
  std::array<std::uint32_t, kAtOnce> ids{};
  for (std::size_t first = 0; first < waiting.size(); first += kAtOnce) {
    const auto some = waiting.subspan(first, std::min(kAtOnce, waiting.size() - first));
    table.find_all(some.size(), [&](std::size_t i) { return text[some[i]]; }, ids.data());
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (ids[i] == base::WordTable::kMissing) {
        ids[i] = table.intern(text[some[i]], base::WordTable::padded_key(text[some[i]]));
      } else {
        __builtin_prefetch(&counts[ids[i]]);
      }
    }
    removed += table.size() - counts.size();
    counts.resize(table.size());
    for (const std::uint32_t id : std::span(ids).first(some.size()))
      removed -= counts[id]++ == 0 ? 1 : 0;
  }
}

void PhraseCounts::count(Batch& batch, unsigned threads) {
  base::parallel_for(kShards, threads, [&](std::size_t shard, unsigned) {
    shards_[shard].count(batch.spans[shard], batch.text);
    batch.spans[shard].clear();
  });
  batch.size = 0;
  batch.text.clear();
}

std::size_t PhraseCounts::size() const {
  std::size_t size = 0;
  for (const Shard& shard : shards_) size += shard.counts.size() - shard.removed;
  return size;
}

std::uint64_t PhraseCounts::count_of(std::string_view spelling) const {
  const Shard& shard = shards_[shard_of(spelling)];
  const std::optional<std::uint32_t> id = shard.table.find(spelling);
  return id ? shard.counts[*id] : 0;
}

void PhraseCounts::set(std::string_view spelling, std::uint64_t count) {
  Shard& shard = shards_[shard_of(spelling)];
  const std::uint32_t id = shard.table.intern(spelling);
  if (id == shard.counts.size()) {
    shard.counts.push_back(0);
  } else if (shard.counts[id] == 0) {
    --shard.removed;
  }
  shard.counts[id] = count;
  shard.removed += count == 0 ? 1 : 0;
}

void PhraseCounts::remove_below(std::uint64_t least) {
  for (Shard& shard : shards_) {
    Shard kept;
    for (std::size_t id = 0; id < shard.counts.size(); ++id) {
      if (shard.counts[id] < std::max<std::uint64_t>(least, 1)) continue;
      kept.table.intern(shard.table.words()[id]);
      kept.counts.push_back(shard.counts[id]);
    }
    shard = std::move(kept);
  }
}

void PhraseCounts::for_each(
    const std::function<void(std::string_view, std::uint64_t)>& visit) const {
  for (const Shard& shard : shards_) {
    for (std::size_t id = 0; id < shard.counts.size(); ++id) {
      if (shard.counts[id] > 0) visit(shard.table.words()[id], shard.counts[id]);
    }
  }
}

}  // namespace wordwarp::corpus
