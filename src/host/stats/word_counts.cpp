#include "stats/word_counts.hpp"

#include <algorithm>
#include <array>

#include "base/context.hpp"
#include "base/pages.hpp"
#include "base/parallel.hpp"
#include "concord/index/postings.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::stats {
namespace {

/// A word's count in a stretch of text, with what is needed to add the next stretch's count to it.
struct EdgedCount {
  /// The two stretches may meet inside a document, which must count once.
  void add(const EdgedCount& later) {
    if (total.count == 0) first_document = later.first_document;
    const bool meets = later.first_document != 0 && later.first_document == last_document;
    total = {total.count + later.total.count,
             total.documents + later.total.documents - (meets ? 1 : 0)};
    if (later.last_document != 0) last_document = later.last_document;
  }

  WordCount total;
  /// The stretch's first and last documents, numbered from 1. Each is 0 if the word is not in it.
  std::uint64_t first_document = 0;
  std::uint64_t last_document = 0;
};

/// Every rank gets the totals.
std::vector<WordCount> add_up_ranks(std::span<EdgedCount> counts, const Context& context) {
  sync::Communicator* ranks = sync::ranks_of(context);
  if (ranks != nullptr) {
    std::string own = base::Packer().values(counts).take();
    std::ranges::fill(counts, EdgedCount());
    ranks->gather(std::move(own), [&](const std::string& bytes) {
      const auto later = base::Unpacker(bytes).values<EdgedCount>();
      for (std::size_t id = 0; id < counts.size(); ++id) counts[id].add(later.at(id));
    });
  }
  std::vector<WordCount> totals(counts.size());
  std::ranges::transform(counts, totals.begin(), &EdgedCount::total);
  if (ranks == nullptr) return totals;
  return base::Unpacker(ranks->broadcast(base::Packer().values(totals).take())).values<WordCount>();
}

/// The counts of a share of the text, which is short enough for 32 bits.
class alignas(128) Share {
 public:
  static constexpr std::uint64_t kBytesPerWord = 13;

  explicit Share(const Lexicon& lexicon) : lexicon_(&lexicon), counters_(lexicon.size()) {}

  void count(std::span<const concord::Document> stretches) {
    // Looking up many words before any is counted lets their cache misses overlap.
    std::array<std::uint32_t, 1024> buffer;
    std::size_t filled = 0;
    const auto flush = [&] { count_ids(std::span(buffer).first(std::exchange(filled, 0))); };
    for (const concord::Document& stretch : stretches) {
      if (documents_ == 0 || stretch.number != last_document_) {
        flush();
        start_document(stretch.number);
      }
      for (std::uint64_t at = stretch.begin; at < stretch.end;) {
        const std::size_t size = std::min<std::uint64_t>(buffer.size() - filled, stretch.end - at);
        lexicon_->ids_from(at, std::span(buffer).subspan(filled, size));
        at += size;
        if ((filled += size) == buffer.size()) flush();
      }
    }
    flush();
    if (!stretches.empty()) lexicon_->note_scanned(stretches.back().end - stretches[0].begin);
  }

  void add_to(base::Stretch ids, std::span<EdgedCount> totals) const {
    for (std::size_t id = ids.begin; id < ids.end; ++id) {
      const Counter& own = counters_[id];
      if (own.count == 0) continue;
      totals[id].add({{own.count, own.documents},
                      documents_ == 1 || in_first_[id] != 0 ? first_document_ + 1 : 0,
                      own.last_document == documents_ ? last_document_ + 1 : 0});
    }
  }

 private:
  /// Documents count from 1 within the share.
  struct Counter {
    std::uint32_t count;
    std::uint32_t documents;
    std::uint32_t last_document;
  };

  void start_document(std::uint64_t number) {
    if (documents_ == 1) {
      in_first_.resize(counters_.size());
      for (std::size_t id = 0; id < in_first_.size(); ++id)
        in_first_[id] = counters_[id].count > 0 ? 1 : 0;
    }
    if (++documents_ == 1) first_document_ = number;
    last_document_ = number;
  }

  void count_ids(std::span<const std::uint32_t> ids) {
    Counter* counters = counters_.data();
    const std::uint32_t document = documents_;
    for (const std::uint32_t id : ids) {
      Counter& counter = counters[id];
      ++counter.count;
      counter.documents += counter.last_document != document ? 1 : 0;
      counter.last_document = document;
    }
  }

  const Lexicon* lexicon_;
  base::PageArray<Counter> counters_;
  std::vector<std::uint8_t> in_first_;
  std::uint32_t documents_ = 0;
  std::uint64_t first_document_ = 0;
  std::uint64_t last_document_ = 0;
};

bool can_use_postings(const Lexicon& lexicon, const concord::Subcorpus& subcorpus) {
  return lexicon.types() && lexicon.index().tokens() == subcorpus.tokens();
}

std::vector<WordCount> count_in_text(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                     const Context& context) {
  const base::Stretch places = sync::own_share({0, subcorpus.tokens()}, context);
  const std::size_t tasks = (places.size() >> 18) + (std::size_t{2} * thread_count(context));
  const auto stretches_of = [&](std::size_t task) {
    std::vector<concord::Document> stretches;
    subcorpus.for_each(places.part(task, tasks), [&](std::uint64_t document, base::Stretch own) {
      stretches.push_back({document, own.begin, own.end});
    });
    return stretches;
  };
  return count_words(lexicon, {tasks, stretches_of, places.size()}, UINT64_MAX, context);
}

std::vector<std::uint64_t> counts_without_documents(const Lexicon& lexicon,
                                                    const concord::Subcorpus& subcorpus,
                                                    const Context& context) {
  std::vector<std::uint64_t> counts(lexicon.size());
  if (const auto& alphabet = lexicon.types(); alphabet && can_use_postings(lexicon, subcorpus)) {
    const std::vector<std::uint64_t> by_type = concord::count_occurrences(lexicon.index(), context);
    for (std::uint32_t type = 0; type < by_type.size(); ++type)
      counts[alphabet->rank_of_type(type)] = by_type[type];
    return counts;
  }
  std::ranges::transform(count_in_text(lexicon, subcorpus, context), counts.begin(),
                         &WordCount::count);
  return counts;
}

}  // namespace

std::vector<WordCount> count_words(const Lexicon& lexicon, const CountedText& text,
                                   std::uint64_t memory_bytes, const Context& context) {
  // Each thread needs a counter for every word, so it must have enough tokens to be worth that.
  const std::uint64_t worthwhile = std::min(text.tokens / 4, memory_bytes / Share::kBytesPerWord);
  const auto threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(worthwhile / lexicon.size(), 1, thread_count(context)));
  const std::uint64_t rounds = (lexicon.index().tokens() / threads >> 31) + 1;
  base::PageArray<EdgedCount> totals(lexicon.size());
  for (std::uint64_t round = 0; round < rounds; ++round) {
    std::vector<Share> shares;
    while (shares.size() < threads) shares.emplace_back(lexicon);
    base::parallel_for(threads, threads, [&](std::size_t share, unsigned) {
      const auto [first, end] =
          base::Stretch{0, text.tasks}.part(round, rounds).part(share, threads);
      for (std::size_t task = first; task < end; ++task) {
        base::throw_if_cancelled(context);
        shares[share].count(text.stretches_of(task));
      }
    });
    base::parallel_ranges(totals.size(), 16'384, threads, [&](std::size_t begin, std::size_t end) {
      for (const Share& share : shares) share.add_to({begin, end}, totals.span());
    });
  }
  return add_up_ranks(totals.span(), context);
}

std::vector<WordCount> count_words(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                   const Context& context) {
  if (subcorpus.parts().size() != 1 || !can_use_postings(lexicon, subcorpus))
    return count_in_text(lexicon, subcorpus, context);
  std::vector<WordCount> words(lexicon.size());
  std::ranges::transform(*count_tokens(lexicon, subcorpus, context), words.begin(),
                         [](std::uint64_t count) { return WordCount{count, 1}; });
  return words;
}

std::shared_ptr<const std::vector<std::uint64_t>> count_tokens(const Lexicon& lexicon,
                                                               const concord::Subcorpus& subcorpus,
                                                               const Context& context) {
  return lexicon.index().memo().recall<std::vector<std::uint64_t>>(
      "counts of " + lexicon.name() + " in " + subcorpus.digest(),
      [&] { return counts_without_documents(lexicon, subcorpus, context); });
}

}  // namespace wordwarp::stats
