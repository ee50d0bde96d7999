#include "corpus/word_counter.hpp"

#include <algorithm>

#include "text/chunk_reader.hpp"
#include "text/normalize.hpp"

namespace wordwarp::corpus {
namespace {

static_assert(text::Chunk::kPadding >= base::WordTable::kKeyPadding);

/// Leaves room for one more chunk before a 32-bit count could overflow.
constexpr std::uint64_t kFlushAfterTokens = std::uint64_t{1} << 31;
constexpr std::size_t kMeanSpellingBytes = 32;

void intern_all(base::WordTable& table, std::string_view text, std::span<const text::Token> tokens,
                std::span<std::uint32_t> ids) {
  constexpr std::size_t kAtOnce = 512;  // New words' slots are then still in the cache.
  for (std::size_t first = 0; first < tokens.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, tokens.size() - first);
    const auto word_at = [&](std::size_t i) { return tokens[first + i].in(text); };
    table.find_all(count, word_at, &ids[first]);
    for (std::size_t i = 0; i < count; ++i) {
      if (ids[first + i] != base::WordTable::kMissing) continue;
      ids[first + i] = table.intern(word_at(i), base::WordTable::padded_key(word_at(i)));
    }
  }
}

}  // namespace

void WordCounter::count(std::string_view text, std::span<const text::Token> tokens,
                        std::vector<std::uint32_t>& ids) {
  if (table_.size() > capacity_ || tokens_counted_ > kFlushAfterTokens ||
      table_.words().text_bytes() > capacity_ * kMeanSpellingBytes) {
    flush();
  }
  ids.resize(tokens.size());
  intern_all(table_, text, tokens, ids);
  share_new_spellings();
  for (std::uint32_t& id : ids) {
    Spelling& spelling = spellings_[id];
    ++spelling.count;
    id = spelling.id;
  }
  tokens_counted_ += tokens.size();
}

void WordCounter::share_new_spellings() {
  new_words_.clear();
  for (std::size_t local = spellings_.size(); local < table_.size(); ++local) {
    std::string word = normalize_(table_.words()[local]);
    if (word.size() > text::kMaxWordBytes) {
      overlong_.push_back(static_cast<std::uint32_t>(local));
      word.clear();
    }
    has_skipped_ = has_skipped_ || word.empty();
    new_words_.push_back(word);
  }
  if (new_words_.size() == 0) return;

  constexpr std::size_t kAhead = 8;
  const std::scoped_lock lock(shared_->mutex);
  for (std::size_t i = 0; i < new_words_.size(); ++i) {
    if (i + kAhead < new_words_.size()) {
      shared_->table.prefetch(base::WordTable::key_of(new_words_[i + kAhead]));
    }
    const std::string_view word = new_words_[i];
    spellings_.push_back({word.empty() ? kSkipped : shared_->table.intern(word), 0});
  }
}

void WordCounter::flush() {
  {
    const std::scoped_lock lock(shared_->mutex);
    shared_->counts.resize(shared_->table.size());
    for (const Spelling& spelling : spellings_) {
      if (spelling.id != kSkipped) shared_->counts[spelling.id] += spelling.count;
    }
    for (const std::uint32_t local : overlong_) shared_->overlong_tokens += spellings_[local].count;
  }
  table_ = {};
  spellings_ = std::vector<Spelling>();
  overlong_.clear();
  tokens_counted_ = 0;
}

}  // namespace wordwarp::corpus
