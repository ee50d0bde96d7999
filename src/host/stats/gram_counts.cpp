#include "stats/gram_counts.hpp"

#include <algorithm>
#include <bit>
#include <queue>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/stretch.hpp"
#include "io/spool.hpp"

namespace wordwarp::stats {
namespace {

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
        grams.size(), 16'384, base::thread_count(context), [&](std::size_t begin, std::size_t end) {
          base::throw_if_cancelled(context);
          const base::Stretch wanted{grams.begin + begin, grams.begin + end};
          std::vector<std::uint32_t> ids(wanted.size() + code_->n());
          for (std::size_t i = holder_of(wanted.begin); before_[i] < wanted.end; ++i) {
            const base::Stretch own = wanted.within({before_[i], before_[i + 1]});
            const auto own_ids = std::span(ids).first(own.size() + code_->n() - 1);
            lexicon_->ids_from(starts_[i].begin + (own.begin - before_[i]), own_ids);
            code_->encode(own_ids, starts_[i].document, &keys[(own.begin - grams.begin) * words]);
          }
        });
    return keys;
  }

 private:
  [[nodiscard]] std::size_t holder_of(std::uint64_t gram) const {
    return std::ranges::upper_bound(before_, gram) - before_.begin() - 1;
  }

  const Lexicon* lexicon_;
  const GramCode* code_;
  std::span<const GramStarts> starts_;
  std::vector<std::uint64_t> before_;
};

/// The records of one piece of the corpus, read back a block at a time.
struct Run {
  sort::TallyJob job;
  base::Stretch unread;
  std::vector<std::uint64_t> block;
  std::size_t at = 0;

  [[nodiscard]] const std::uint64_t* record() const { return &block[at]; }

  /// False at the end.
  bool advance(const io::Spool& spool, std::size_t records_at_once) {
    const std::size_t stride = job.shape.words + base::kTallyWords;
    if ((at += stride) < block.size()) return true;
    block.resize(
        std::min<std::uint64_t>(records_at_once * stride, unread.size() / sizeof(std::uint64_t)));
    if (block.empty()) return false;
    spool.read(unread.begin, base::writable_bytes_of(block));
    unread.begin += base::bytes_of(block).size();
    at = 0;
    return true;
  }
};

void merge(std::span<Run> runs, const io::Spool& spool, std::uint64_t memory_bytes,
           const Context& context, const sort::TallySink& sink) {
  const sort::KeyShape shape = runs[0].job.shape;
  const std::size_t stride = shape.words + base::kTallyWords;
  const std::size_t at_once =
      std::clamp<std::uint64_t>(memory_bytes / runs.size() / (8 * stride), 1, 4096);
  // Equal keys come in corpus order.
  const auto is_later = [&](const Run* a, const Run* b) {
    for (std::size_t word = shape.words; word-- > 0;) {
      if (a->record()[word] != b->record()[word]) return a->record()[word] > b->record()[word];
    }
    return a > b;
  };
  std::priority_queue<Run*, std::vector<Run*>, decltype(is_later)> heap(is_later);
  for (Run& run : runs) {
    if (run.advance(spool, at_once)) heap.push(&run);
  }
  constexpr std::uint64_t kNone = UINT64_MAX;
  std::vector<std::uint64_t> merged;
  for (std::uint64_t last_document = kNone; !heap.empty();) {
    Run& run = *heap.top();
    heap.pop();
    const std::uint64_t* record = run.record();
    const std::uint64_t documents = record[stride - 1];
    if (!merged.empty() && !shape.differ(record, &merged[merged.size() - stride])) {
      const bool is_counted =
          (documents & base::kInFirstGroup) != 0 && last_document == run.job.first_group;
      merged[merged.size() - 2] += record[stride - 2];
      merged.back() += documents_in(documents) - (is_counted ? 1 : 0);
    } else {
      if (merged.size() > 65'536) {
        base::throw_if_cancelled(context);
        sink(merged);
        merged.clear();
      }
      merged.insert(merged.end(), record, record + stride);
    }
    last_document = (documents & base::kInLastGroup) != 0 ? run.job.last_group : kNone;
    if (run.advance(spool, at_once)) heap.push(&run);
  }
  sink(merged);
}

void count_by(const Grams& grams, const sort::KeyShape& shape, const sort::Method& method,
              std::uint64_t memory_bytes, const Context& context, const sort::TallySink& sink) {
  const base::Stretch all{0, grams.size()};
  const std::uint64_t most = sort::most_keys(shape, method, memory_bytes / 2);
  if (all.size() <= most) {
    if (all.size() > 0)
      sort::tally(grams.keys_of(all, context), grams.job_for(all), method, context, sink);
    return;
  }
  io::Spool spool(memory_bytes / 4, context.temp_directory);
  std::vector<Run> runs;
  for (std::uint64_t first = 0; first < all.end; first += most) {
    base::report_progress(context, {"counting", "words", first, all.end});
    const base::Stretch piece = all.within({first, first + most});
    Run& run = runs.emplace_back(Run{grams.job_for(piece), {spool.size()}});
    sort::tally(
        grams.keys_of(piece, context), run.job, method, context,
        [&](std::span<const std::uint64_t> records) { spool.append(base::bytes_of(records)); });
    run.unread.end = spool.size();
  }
  base::report_progress(context, {"counting", "words", all.end, all.end});
  merge(runs, spool, memory_bytes / 2, context, sink);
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
  // A key is a few times cheaper to sort than a concordance's line.
  return sort::run_placed(
      options.placement, {.gpu_memory_bytes = options.gpu_memory_bytes.value_or(UINT64_MAX)},
      grams.size() / 4, context, [&](const sort::Method& method) {
        count_by(grams, code.shape(), method, options.memory_bytes, context, make_sink());
      });
}

}  // namespace wordwarp::stats
