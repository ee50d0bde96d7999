#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "base/vector_sort.hpp"
#include "concord/query/subcorpus.hpp"
#include "io/spool.hpp"
#include "stats/gram_counts.hpp"
#include "stats/list_data.hpp"
#include "stats/measures.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

/// Records in the order in which they came, in memory or on disk. A gram that occurs once needs
/// only its key.
class Shelf {
 public:
  Shelf(std::size_t stride, std::uint64_t memory_bytes, const Context& context)
      : stride_(stride),
        spool_(std::make_unique<io::Spool>(memory_bytes, context.temp_directory)) {}

  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  void add(const std::uint64_t* record) {
    if (filled_ + stride_ > buffer_.size()) flush();
    for (std::size_t word = 0; word < stride_; ++word) buffer_[filled_ + word] = record[word];
    filled_ += stride_;
    ++size_;
  }
  void flush() {
    spool_->append(base::bytes_of(std::span(buffer_).first(std::exchange(filled_, 0))));
  }

  [[nodiscard]] std::vector<std::uint64_t> read(base::Stretch rows) const {
    std::vector<std::uint64_t> records(rows.size() * stride_);
    if (!records.empty())
      spool_->read(rows.begin * stride_ * sizeof(std::uint64_t), base::writable_bytes_of(records));
    return records;
  }

 private:
  std::size_t stride_;
  std::unique_ptr<io::Spool> spool_;
  std::vector<std::uint64_t> buffer_ = std::vector<std::uint64_t>(8192);
  std::size_t filled_ = 0;
  std::uint64_t size_ = 0;
};

/// Grams arrive in the alphabet's order, and nearly all are rare. So each low count has a shelf of
/// its own, which needs no sort, and only the few frequent grams are sorted.
class GramRows final : public Rows {
 public:
  /// `sort_word` is the place in a record of what to sort by, or 0 for the alphabet.
  GramRows(std::shared_ptr<const Lexicon> lexicon, const GramCode& code, std::size_t sort_word,
           const ListOptions& options, std::uint64_t tokens, const Context& context)
      : lexicon_(std::move(lexicon)),
        code_(code),
        words_(code.shape().words),
        sort_word_(sort_word),
        min_count_(options.min_count),
        limit_(options.limit.value_or(UINT64_MAX)),
        tokens_(static_cast<double>(tokens)) {
    const std::size_t stride = words_ + base::kTallyWords;
    shelves_.emplace_back(stride, options.memory_bytes / 8, context);
    for (std::uint64_t value = kRare; value > 0; --value) {
      shelves_.emplace_back(value == 1 && sort_word == words_ ? words_ : stride,
                            options.memory_bytes / 7 / (value * value), context);
    }
  }

  void add(std::span<const std::uint64_t> records) {
    const std::size_t stride = words_ + base::kTallyWords;
    for (const std::uint64_t* record = records.data(); record != records.data() + records.size();
         record += stride) {
      if (record[words_] < min_count_ || (!lexicon_->lists_all() && !is_listed(record))) continue;
      ++size_;
      const std::uint64_t value = sort::groups_in(record[sort_word_]);
      if (sort_word_ > 0 && value > kRare) {
        frequent_.insert(frequent_.end(), record, record + stride);
      } else if (Shelf& shelf = shelves_[sort_word_ > 0 ? kRare + 1 - value : 0];
                 shelf.size() < limit_) {
        shelf.add(record);
      }
    }
  }

  /// Returns the number of rows, whatever the limit.
  std::uint64_t finish() {
    std::vector<base::Wide> order;
    for (std::size_t at = 0; at < frequent_.size(); at += words_ + base::kTallyWords)
      order.push_back((base::Wide{~sort::groups_in(frequent_[at + sort_word_])} << 64) | at);
    base::sort_ascending(order);
    for (const base::Wide key : order) shelves_[0].add(&frequent_[static_cast<std::size_t>(key)]);
    frequent_ = {};
    for (Shelf& shelf : shelves_) shelf.flush();
    return size_;
  }

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    std::vector<std::uint32_t> ids(rows.size() * code_.n());
    std::vector<double> values(3 * rows.size());
    std::uint32_t* id = ids.data();
    double* value = values.data();
    std::uint64_t first = 0;
    for (const Shelf& shelf : shelves_) {
      const base::Stretch own = rows.within({first, first + shelf.size()});
      const std::vector<std::uint64_t> records = shelf.read({own.begin - first, own.end - first});
      const bool has_counts = shelf.stride() > words_;
      for (std::size_t at = 0; at < records.size(); at += shelf.stride(), value += 3) {
        for (std::size_t place = 0; place < code_.n(); ++place)
          *id++ = code_.id(&records[at], place);
        value[0] = has_counts ? static_cast<double>(records[at + words_]) : 1;
        value[1] = per_million(value[0], tokens_);
        value[2] = has_counts ? static_cast<double>(sort::groups_in(records[at + words_ + 1])) : 1;
      }
      first += shelf.size();
    }
    return {spell(ids), std::move(values)};
  }

 private:
  static constexpr std::uint64_t kRare = 16;

  [[nodiscard]] bool is_listed(const std::uint64_t* key) const {
    for (std::size_t place = 0; place < code_.n(); ++place) {
      if (!lexicon_->is_listed(code_.id(key, place))) return false;
    }
    return true;
  }

  /// All the words are found before any is copied, so that their cache misses overlap.
  [[nodiscard]] base::WordList spell(std::span<const std::uint32_t> ids) const {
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
    std::vector<std::uint64_t> offsets((ids.size() / code_.n()) + 1);
    char* out = text.data();
    for (std::size_t row = 1, i = 0; row < offsets.size(); ++row) {
      for (std::size_t place = 0; place < code_.n(); ++place) {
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

  std::shared_ptr<const Lexicon> lexicon_;
  GramCode code_;
  std::size_t words_;
  std::size_t sort_word_;
  std::uint64_t min_count_;
  std::uint64_t limit_;
  double tokens_;
  std::vector<Shelf> shelves_;
  std::vector<std::uint64_t> frequent_;
  std::uint64_t size_ = 0;
};

}  // namespace
}  // namespace stats

List List::ngrams(const Index& index, int n, const ListOptions& options, const Context& context) {
  if (n < 1 || n > kLongestGram)
    throw UsageError(fmt::format("--n must be from 1 to {}, not {}", kLongestGram, n));
  const concord::Subcorpus subcorpus(index.data(), options.where, context);
  stats::ListData list("ngram", {}, subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "count");
  const auto lexicon = std::make_shared<const stats::Lexicon>(index.data(), options, context);
  const stats::GramCode code(n, *lexicon, index.documents());
  std::vector<stats::GramStarts> starts;
  for (const concord::Document& part : subcorpus.parts()) {
    if (part.end - part.begin >= code.n())
      starts.push_back({part.begin, part.end - part.begin + 1 - code.n(), part.number});
  }

  const std::size_t sort_word = column == 0 ? 0 : code.shape().words + (column == 3 ? 1 : 0);
  std::unique_ptr<stats::GramRows> rows;
  list.backend = stats::count_grams(*lexicon, code, starts, options, context, [&] {
    rows =
        std::make_unique<stats::GramRows>(lexicon, code, sort_word, options, list.tokens, context);
    return [&](std::span<const std::uint64_t> records) { rows->add(records); };
  });
  const std::uint64_t count = rows->finish();
  list.set_rows(std::move(rows), count, options);
  list.method = fmt::format("{}-grams within documents, of {}", n, count_of(list.tokens, "token"));
  return List(std::move(list));
}

}  // namespace wordwarp
