#include "concord/lines/gpu_search.hpp"

#include <algorithm>
#include <bit>

#include "base/context.hpp"
#include "kernels/concordance.hpp"
#include "kernels/primitives.hpp"
#include "sort/cuda_sort.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::concord {
namespace {

using device::Buffer;

/// Uploads and waits, so the values may go at once.
template <typename T>
Buffer<T> on_device(std::span<const T> values, const device::Stream& stream) {
  Buffer<T> buffer(values.size());
  stream.upload(values, buffer);
  stream.synchronize();
  return buffer;
}

std::uint32_t words_of_bits(const IndexData& index) { return (index.forms() + 31) / 32; }

std::vector<std::uint32_t> matching_forms(const IndexData& index, const Phrase& phrase) {
  std::vector<std::uint32_t> bits(phrase.size() * words_of_bits(index));
  for (std::size_t word = 0; word < phrase.size(); ++word) {
    for (std::uint32_t form = 0; form < index.forms(); ++form) {
      if (phrase[word]->accepts_form(form))
        bits[(word * words_of_bits(index)) + (form / 32)] |= 1U << (form % 32);
    }
  }
  return bits;
}

std::vector<std::uint32_t> ranks_of_forms(const HitLines& lines) {
  std::vector<std::uint32_t> ranks(lines.index().forms());
  for (std::uint32_t form = 0; form < ranks.size(); ++form) ranks[form] = lines.rank_of_form(form);
  return ranks;
}

std::vector<kernels::WordKey> word_keys(std::span<const SortKey> keys) {
  std::vector<kernels::WordKey> plain(keys.size());
  std::ranges::transform(keys, plain.begin(), [](const SortKey& key) {
    return kernels::WordKey{key.offset, key.descending ? 1U : 0U};
  });
  return plain;
}

class Searcher {
 public:
  Searcher(const HitLines& lines, const Phrase& phrase, std::span<const SortKey> keys,
           SortAlgorithm algorithm, std::uint64_t margin, const Context& context)
      : index_(&lines.index()),
        context_(&context),
        algorithm_(algorithm),
        margin_(margin),
        phrase_length_(static_cast<std::uint32_t>(phrase.size())),
        bits_(keys.size(), static_cast<int>(std::bit_width(lines.ranks()))),
        matching_(on_device<std::uint32_t>(matching_forms(*index_, phrase), stream_)),
        ranks_(on_device<std::uint32_t>(ranks_of_forms(lines), stream_)),
        keys_(on_device<kernels::WordKey>(word_keys(keys), stream_)) {}

  /// For the hits that start from `begin` up to `end`.
  void search_piece(std::uint64_t begin, std::uint64_t end, GpuSearch& result) const {
    const std::uint64_t from = begin - std::min(begin, margin_);
    const std::uint64_t to = std::min(index_->tokens(), end + margin_);
    const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    std::vector<std::uint32_t> edges{0};
    while (from + edges.back() < to)
      edges.push_back(narrow(std::min(to, index_->document_at(from + edges.back()).end) - from));
    const Buffer forms = on_device(index_->unchecked_forms().subspan(from, to - from), stream_);
    const Buffer device_edges = on_device<std::uint32_t>(edges, stream_);
    const kernels::CorpusPiece piece{
        forms.data(),    device_edges.data(),  narrow(edges.size() - 1),
        index_->forms(), narrow(begin - from), narrow(end - from)};

    const Buffer<std::uint32_t> hits(end - begin);
    const std::vector<std::uint32_t> found = find(piece, hits);
    for (const std::uint32_t hit : found) result.hits.starts.push_back(begin + hit);
    if (found.empty() || bits_.empty()) return;

    const Stopwatch watch;
    const Buffer<std::uint32_t> values(found.size() * bits_.size());
    const device::Finisher finisher(stream_);
    kernels::gather_keys(piece,
                         {keys_.data(), ranks_.data(), narrow(bits_.size()), index_->types()},
                         hits.data(), narrow(found.size()), values.data(), stream_);
    sort::sort_on_device(values, bits_, algorithm_, stream_, *context_, result.order);
    result.run_ends.push_back(result.order.size());
    result.sort_seconds += watch.seconds();
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> find(const kernels::CorpusPiece& piece,
                                                const Buffer<std::uint32_t>& hits) const {
    const std::uint32_t tokens = piece.end - piece.begin;
    const Buffer<std::uint8_t> flags(tokens);
    const Buffer<std::byte> scratch(kernels::select_flagged_scratch_bytes(tokens));
    const Buffer<std::uint32_t> device_count(1);
    std::uint32_t count = 0;
    std::vector<std::uint32_t> found;
    const device::Finisher finisher(stream_);
    kernels::flag_hits(piece, {matching_.data(), words_of_bits(*index_), phrase_length_},
                       flags.data(), stream_);
    kernels::select_flagged(flags.data(), tokens, hits.data(), device_count.data(), scratch,
                            stream_);
    stream_.download<std::uint32_t>(device_count, {&count, 1});
    stream_.synchronize();
    found.resize(count);
    stream_.download<std::uint32_t>(hits, found);
    stream_.synchronize();
    return found;
  }

  device::Stream stream_;  ///< Idle between calls.
  const IndexData* index_;
  const Context* context_;
  SortAlgorithm algorithm_;
  std::uint64_t margin_;
  std::uint32_t phrase_length_;
  std::vector<int> bits_;
  Buffer<std::uint32_t> matching_;
  Buffer<std::uint32_t> ranks_;
  Buffer<kernels::WordKey> keys_;
};

}  // namespace

GpuSearch search_on_gpu(const HitLines& lines, const Phrase& phrase, std::span<const SortKey> keys,
                        const sort::Method& method, const Context& context) {
  const IndexData& index = lines.index();
  std::uint64_t margin = phrase.size();
  for (const SortKey& key : keys) margin = std::max<std::uint64_t>(margin, std::abs(key.offset));
  // At worst every token is a hit, and a document of its own.
  constexpr std::uint64_t kBytesPerToken = 13;
  const std::uint64_t fixed_bytes =
      (4 * (index.forms() + (phrase.size() * words_of_bits(index)))) + (16 * margin);
  const std::uint64_t piece = sort::items_per_piece(
      method, fixed_bytes, kBytesPerToken + sort::device_bytes_per_row(keys.size()));

  const Searcher searcher(lines, phrase, keys, method.algorithm, margin, context);
  GpuSearch result{.hits = {.longest = phrase.size()}};
  for (std::uint64_t begin = 0; begin < index.tokens(); begin += piece) {
    base::throw_if_cancelled(context);
    searcher.search_piece(begin, std::min(index.tokens(), begin + piece), result);
  }
  return result;
}

}  // namespace wordwarp::concord
