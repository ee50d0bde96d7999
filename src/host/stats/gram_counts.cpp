#include "stats/gram_counts.hpp"

#include <algorithm>
#include <bit>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/stretch.hpp"
#include "sort/tally_runs.hpp"

namespace wordwarp::stats {
namespace {

struct WordTally {
  std::uint64_t count;
  std::uint64_t documents;
  /// Plus one.
  std::uint64_t last_document;
};

/// All the grams, numbered in corpus order.
class Grams {
 public:
  Grams(const Lexicon& lexicon, const GramCode& code, std::span<const GramStarts> starts)
      : lexicon_(&lexicon), code_(&code), starts_(starts), before_(starts.size() + 1) {
    for (std::size_t i = 0; i < starts.size(); ++i) before_[i + 1] = before_[i] + starts[i].size;
  }

  [[nodiscard]] std::uint64_t size() const { return before_.back(); }
  [[nodiscard]] sort::TallyJob job_for(base::Stretch grams) const {
    return {code_->shape(), starts_[holder_of(grams.begin)].document,
            starts_[holder_of(grams.end - 1)].document};
  }

  [[nodiscard]] base::PageArray<std::uint64_t> keys_of(base::Stretch grams,
                                                       const Context& context) const {
    const std::size_t words = code_->shape().words;
    base::PageArray<std::uint64_t> keys(grams.size() * words);
    base::parallel_ranges(
        grams.size(), 16'384, thread_count(context), [&](std::size_t begin, std::size_t end) {
          base::throw_if_cancelled(context);
          visit(
              {grams.begin + begin, grams.begin + end},
              [&](std::uint64_t first, std::span<const std::uint32_t> ids, std::uint64_t document) {
                code_->encode(ids, document, &keys[(first - grams.begin) * words]);
              });
        });
    return keys;
  }

  /// For single words, what sorting and reducing their keys would give, by a counting sort.
  [[nodiscard]] std::vector<std::uint64_t> count_words(base::Stretch grams,
                                                       const Context& context) const {
    base::PageArray<WordTally> tallies(lexicon_->size());
    const sort::TallyJob job = job_for(grams);
    for (std::uint64_t first = grams.begin; first < grams.end; first += 16'384) {
      base::throw_if_cancelled(context);
      visit(grams.within({first, first + 16'384}),
            [&](std::uint64_t, std::span<const std::uint32_t> ids, std::uint64_t document) {
              const std::uint64_t mark = document == job.first_group ? base::kInFirstGroup : 0;
              for (const std::uint32_t id : ids) {
                WordTally& own = tallies[id];
                own.documents =
                    (own.documents + (own.last_document != document + 1 ? 1 : 0)) | mark;
                own.last_document = document + 1;
                ++own.count;
              }
            });
    }
    std::vector<std::uint64_t> records;
    for (std::uint32_t id = 0; id < tallies.size(); ++id) {
      const auto [count, documents, last] = tallies[id];
      if (count == 0) continue;
      std::uint64_t key = 0;
      code_->encode({&id, 1}, 0, &key);
      records.insert(
          records.end(),
          {key, count, documents | (last == job.last_group + 1 ? base::kInLastGroup : 0)});
    }
    return records;
  }

 private:
  /// Calls `take(first gram, ids, document)` for each run of grams.
  template <typename Take>
  void visit(base::Stretch wanted, const Take& take) const {
    std::vector<std::uint32_t> ids(wanted.size() + code_->n());
    for (std::size_t i = holder_of(wanted.begin); before_[i] < wanted.end; ++i) {
      const base::Stretch own = wanted.within({before_[i], before_[i + 1]});
      const auto own_ids = std::span(ids).first(own.size() + code_->n() - 1);
      lexicon_->ids_from(starts_[i].begin + (own.begin - before_[i]), own_ids);
      take(own.begin, own_ids, starts_[i].document);
    }
    if (wanted.size() > 0)
      lexicon_->note_scanned(position_of(wanted.end - 1) - position_of(wanted.begin));
  }

  [[nodiscard]] std::size_t holder_of(std::uint64_t gram) const {
    return std::ranges::upper_bound(before_, gram) - before_.begin() - 1;
  }

  [[nodiscard]] std::uint64_t position_of(std::uint64_t gram) const {
    const std::size_t holder = holder_of(gram);
    return starts_[holder].begin + (gram - before_[holder]);
  }

  const Lexicon* lexicon_;
  const GramCode* code_;
  std::span<const GramStarts> starts_;
  std::vector<std::uint64_t> before_;
};

void count_words_by(const Grams& grams, unsigned pieces, std::uint64_t memory_bytes,
                    const Context& context, const sort::TallySink& sink) {
  const base::Stretch all{0, grams.size()};
  std::vector<std::vector<std::uint64_t>> records(pieces);
  base::parallel_for(pieces, pieces, [&](std::size_t i, unsigned) {
    records[i] = grams.count_words(all.part(i, pieces), context);
  });
  sort::TallyRuns runs(memory_bytes / 4, context);
  for (unsigned i = 0; i < pieces; ++i) {
    runs.start_run(grams.job_for(all.part(i, pieces)));
    runs.append(records[i]);
  }
  runs.merge(memory_bytes / 4, sink);
}

}  // namespace

GramCode::GramCode(std::size_t n, const Lexicon& lexicon, std::uint64_t documents)
    : n_(n),
      id_bits_(std::bit_width((lexicon.size() - 1) | 1U)),
      document_bits_(std::bit_width(documents - 1)) {
  const auto bits = static_cast<std::uint32_t>(document_bits_ + (n * id_bits_));
  shape_ = {(bits + 63) / 64, bits, (std::uint64_t{1} << document_bits_) - 1};
}

void GramCode::encode(std::span<const std::uint32_t> ids, std::uint64_t document,
                      std::uint64_t* keys) const {
  const std::size_t count = ids.size() + 1 - n_;
  const std::size_t words = shape_.words;
  for (std::size_t i = 0; i < count; ++i) keys[i * words] = document;
  for (std::size_t place = 0; place < n_; ++place) {
    std::uint64_t* low = keys + (shift_of(place) / 64);
    const std::size_t shift = shift_of(place) % 64;
    for (std::size_t i = 0; i < count; ++i)
      low[i * words] |= std::uint64_t{ids[i + place]} << shift;
    if (shift + id_bits_ <= 64) continue;
    for (std::size_t i = 0; i < count; ++i) low[(i * words) + 1] |= ids[i + place] >> (64 - shift);
  }
}

std::string count_grams(const Lexicon& lexicon, const GramCode& code,
                        std::span<const GramStarts> starts, const ListOptions& options,
                        const Context& context, const std::function<sort::TallySink()>& make_sink) {
  const Grams grams(lexicon, code, starts);
  const sort::KeyStream keys{grams.size(), code.shape(),
                             [&](base::Stretch piece) { return grams.keys_of(piece, context); },
                             [&](base::Stretch piece) { return grams.job_for(piece); }, "words"};
  // A piece has a tally for every word, which must repay its clearing and fit in memory.
  const auto word_pieces = static_cast<unsigned>(std::min<std::uint64_t>(
      {thread_count(context), grams.size() / (lexicon.size() + 1),
       options.memory_bytes / 4 / sizeof(WordTally) / (lexicon.size() + 1)}));
  const bool counts_words = code.n() == 1 && code.shape().words == 1 && word_pieces > 0;
  // A key is a few times cheaper to sort than a concordance's line.
  return sort::run_placed(
      options.placement, {.gpu_memory_bytes = options.gpu_memory_bytes.value_or(UINT64_MAX)},
      grams.size() / 4, context, [&](const sort::Method& method) {
        if (counts_words && !method.gpu) {
          count_words_by(grams, word_pieces, options.memory_bytes, context, make_sink());
        } else {
          sort::tally_all(keys, method, options.memory_bytes, context, make_sink());
        }
      });
}

}  // namespace wordwarp::stats
