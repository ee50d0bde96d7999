#include "stats/word_counts.hpp"

#include <algorithm>
#include <array>

#include "base/context.hpp"
#include "base/pages.hpp"
#include "base/parallel.hpp"
#include "concord/index/postings.hpp"

namespace wordwarp::stats {
namespace {

/// For a share of the corpus, which is short enough for 32 bits. Documents count from 1 within it.
struct Counter {
  std::uint32_t count;
  std::uint32_t documents;
  std::uint32_t last_document;
};

class Share {
 public:
  explicit Share(const Lexicon& lexicon) : lexicon_(&lexicon) {}

  void count(const concord::Subcorpus& subcorpus, base::Stretch places, const Context& context) {
    counters_ = base::PageArray<Counter>(lexicon_->size());
    documents_ = 0;
    subcorpus.for_each(places, [&](std::uint64_t document, base::Stretch positions) {
      if (documents_ == 0 || document != last_document_) {
        if (documents_ == 1) note_first_document();
        if (++documents_ == 1) first_document_ = document;
      }
      last_document_ = document;
      count_in_document(positions, context);
    });
    if (documents_ == 1) note_first_document();
  }

  /// `last_seen` has the last document of each word so far, from 1. Shares can meet inside one.
  void add_to(std::span<WordCount> totals, std::span<std::uint64_t> last_seen) const {
    for (std::size_t id = 0; id < totals.size(); ++id) {
      const Counter& own = counters_[id];
      totals[id].count += own.count;
      totals[id].documents +=
          own.documents - (in_first_[id] & (last_seen[id] == first_document_ + 1 ? 1U : 0U));
      last_seen[id] = own.last_document == documents_ ? last_document_ + 1 : last_seen[id];
    }
  }

 private:
  void count_in_document(base::Stretch positions, const Context& context) {
    std::array<std::uint32_t, 1024> buffer;
    Counter* counters = counters_.data();
    const std::uint32_t document = documents_;
    for (std::uint64_t at = positions.begin; at < positions.end; at += buffer.size()) {
      if (constexpr std::size_t kStride = 64 * buffer.size(); at % kStride < buffer.size()) {
        base::throw_if_cancelled(context);
        lexicon_->note_scanned(kStride);
      }
      const auto ids =
          std::span(buffer).first(std::min<std::uint64_t>(buffer.size(), positions.end - at));
      lexicon_->ids_from(at, ids);
      for (const std::uint32_t id : ids) {
        Counter& counter = counters[id];
        ++counter.count;
        counter.documents += counter.last_document != document ? 1 : 0;
        counter.last_document = document;
      }
    }
  }

  void note_first_document() {
    in_first_.resize(counters_.size());
    for (std::size_t id = 0; id < in_first_.size(); ++id)
      in_first_[id] = counters_[id].count > 0 ? 1 : 0;
  }

  const Lexicon* lexicon_;
  base::PageArray<Counter> counters_;
  std::vector<std::uint8_t> in_first_;
  std::uint32_t documents_ = 0;
  std::uint64_t first_document_ = 0;
  std::uint64_t last_document_ = 0;
};

bool can_use_postings(const Lexicon& lexicon, const concord::Subcorpus& subcorpus) {
  return lexicon.index_of_types() != nullptr &&
         lexicon.index_of_types()->tokens() == subcorpus.tokens();
}

std::vector<WordCount> count_in_text(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                     const Context& context) {
  // A share must repay its own counters.
  const auto threads = static_cast<unsigned>(std::clamp<std::uint64_t>(
      subcorpus.tokens() / (std::uint64_t{4} * lexicon.size()), 1, thread_count(context)));
  const std::uint64_t parts = threads * ((subcorpus.tokens() / threads >> 31) + 1);
  std::vector<Share> shares;
  while (shares.size() < threads) shares.emplace_back(lexicon);
  std::vector<base::Stretch> places(threads);
  std::vector<WordCount> totals(lexicon.size());
  std::vector<std::uint64_t> last_seen(lexicon.size());
  std::uint64_t taken = 0;
  base::run_pipeline(threads, {[&](unsigned i) {
                                 places[i] =
                                     base::Stretch{0, subcorpus.tokens()}.part(taken, parts);
                                 return taken++ < parts && places[i].size() > 0;
                               },
                               [&](unsigned i) { shares[i].count(subcorpus, places[i], context); },
                               [&](unsigned i) { shares[i].add_to(totals, last_seen); }});
  return totals;
}

}  // namespace

std::vector<WordCount> count_words(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                   const Context& context) {
  if (subcorpus.parts().size() != 1 || !can_use_postings(lexicon, subcorpus))
    return count_in_text(lexicon, subcorpus, context);
  std::vector<WordCount> words(lexicon.size());
  std::ranges::transform(count_tokens(lexicon, subcorpus, context), words.begin(),
                         [](std::uint64_t count) { return WordCount{count, 1}; });
  return words;
}

std::vector<std::uint64_t> count_tokens(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                        const Context& context) {
  std::vector<std::uint64_t> counts(lexicon.size());
  if (can_use_postings(lexicon, subcorpus)) {
    const std::vector<std::uint64_t> by_type =
        concord::count_occurrences(*lexicon.index_of_types(), context);
    for (std::uint32_t type = 0; type < by_type.size(); ++type)
      counts[lexicon.id_of_type(type)] = by_type[type];
    return counts;
  }
  std::ranges::transform(count_in_text(lexicon, subcorpus, context), counts.begin(),
                         &WordCount::count);
  return counts;
}

}  // namespace wordwarp::stats
