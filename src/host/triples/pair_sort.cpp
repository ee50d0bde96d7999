#include "triples/pair_sort.hpp"

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/vector_sort.hpp"
#include "sort/large_tally.hpp"

namespace wordwarp::triples {
namespace {

/// A key is a predicate's number above its packed pair, in one word if that will do.
class PairSorter {
 public:
  PairSorter(const Numbered& numbered, const StoreOptions& options, const Context& context)
      : numbered_(&numbered), options_(&options), context_(&context), code_(numbered.order.size()) {
    shape_.bits =
        (2 * code_.id_bits) + static_cast<unsigned>(std::bit_width(numbered.predicates.size()));
    shape_.words = (shape_.bits + 63) / 64;
  }

  [[nodiscard]] std::uint64_t size() const { return numbered_->triples->size() / sizeof(Triple); }

  void sort_into(SortedPairs& sorted, bool by_object, const sort::Method& method) const {
    auto& spool = sorted.bytes.at(by_object ? 1 : 0);
    spool = std::make_unique<io::Spool>(options_->memory_bytes / 16, context_->temp_directory);
    sorted.counts.assign(numbered_->predicates.size(), 0);
    const sort::KeyStream keys{size(), shape_,
                               [&](base::Stretch part) { return keys_of(part, by_object); },
                               [&](base::Stretch) { return sort::TallyJob{shape_}; }, "triples"};
    sort::tally_all(keys, method, options_->memory_bytes, *context_,
                    [&](std::span<const std::uint64_t> records) { pack(records, *spool, sorted); });
  }

 private:
  [[nodiscard]] base::PageArray<std::uint64_t> keys_of(base::Stretch part, bool by_object) const {
    base::PageArray<std::uint64_t> keys(part.size() * shape_.words);
    base::parallel_ranges(
        part.size(), 16'384, thread_count(*context_), [&](std::size_t at, std::size_t end) {
          base::throw_if_cancelled(*context_);
          std::vector<Triple> triples(end - at);
          numbered_->triples->read((part.begin + at) * sizeof(Triple),
                                   base::writable_bytes_of(triples));
          for (const auto& [subject, number, object] : triples) {
            const base::Wide key =
                (base::Wide{number} << (2 * code_.id_bits)) |
                (by_object ? code_.pack(object, subject) : code_.pack(subject, object));
            std::memcpy(&keys[at++ * shape_.words], &key, shape_.words * sizeof(std::uint64_t));
          }
        });
    return keys;
  }

  void pack(std::span<const std::uint64_t> records, io::Spool& spool, SortedPairs& sorted) const {
    const std::size_t stride = shape_.words + base::kTallyWords;
    const std::size_t count = records.size() / stride;
    std::string bytes((count * code_.bytes) + PairCode::kPadding, '\0');
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t low = records[i * stride];
      const base::Wide high = shape_.words > 1 ? records[(i * stride) + 1] : 0;
      const std::uint64_t pair = low & (UINT64_MAX >> (64 - (2 * code_.id_bits)));
      ++sorted.counts[static_cast<std::size_t>(((high << 64) | low) >> (2 * code_.id_bits))];
      std::memcpy(&bytes[i * code_.bytes], &pair, sizeof pair);
      if (options_->compare) sorted.checksum = base::random_bits(sorted.checksum, pair);
    }
    spool.append({bytes.data(), count * code_.bytes});
  }

  const Numbered* numbered_;
  const StoreOptions* options_;
  const Context* context_;
  PairCode code_;
  sort::KeyShape shape_;
};

}  // namespace

SortedPairs sort_pairs(const Numbered& numbered, const StoreOptions& options,
                       const Context& context) {
  const PairSorter sorter(numbered, options, context);
  SortedPairs sorted;
  // There are two sorts, and each key goes up and comes back as a record.
  const auto keys = 2 * static_cast<double>(sorter.size());
  const Execution done = sort::run_placed(
      options.placement, {.gpu_memory_bytes = options.gpu_memory_bytes.value_or(UINT64_MAX)},
      {.key_words = keys, .bytes_moved = 32 * keys}, context, [&](const sort::Method& method) {
        sorted = {};
        for (const bool by_object : {false, true}) sorter.sort_into(sorted, by_object, method);
      });
  sorted.backend = done.backend;
  return sorted;
}

}  // namespace wordwarp::triples
