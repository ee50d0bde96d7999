#include "concord/lines/senses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/stretch.hpp"
#include "concord/indexing/form_key.hpp"
#include "text/unicode.hpp"
#include "vectors/cosines.hpp"
#include "vectors/k_means.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::uint64_t kWordsEachSide = 10;
constexpr std::size_t kMostLinesToFit = 20'000;

void add_scaled(std::span<const float> row, float scale, std::span<float> sum) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += scale * row[i];
}

/// A line's vector is the weighted mean of its words' directions, less what all the lines share.
class ContextVectors {
 public:
  ContextVectors(const IndexData& index, const Hits& hits, const Vectors& vectors)
      : index_(&index),
        hits_(&hits),
        vectors_(&vectors),
        terms_(index.types()),
        shared_(vectors.dim()) {
    const TextOptions options = index.text_options();
    for (std::uint32_t row = 0; row < vectors.size(); ++row) {
      if (!text::is_utf8(vectors.word(row))) continue;
      const auto type = index.find_type(type_of_token(vectors.word(row), options));
      if (!type || terms_[*type].scale > 0) continue;
      // Rows go by frequency, and the commonest words say little of a sense.
      const float rank = static_cast<float>(row) + 1;
      const float weight =
          rank / (rank + std::min(300.0F, static_cast<float>(vectors.size()) / 50));
      terms_[*type] = {row, weight * static_cast<float>(vectors::inverse_norm(vectors.row(row)))};
    }
  }

  /// False if no word around the hit is known. Otherwise the vector has length one, or is zero.
  [[nodiscard]] bool compute(std::size_t hit, std::span<float> vector) const {
    const std::uint64_t start = hits_->starts[hit];
    const std::uint64_t after = start + hits_->length(hit);
    const Document document = index_->document_at(start);
    std::ranges::fill(vector, 0.0F);
    for (std::uint64_t at = start - std::min(kWordsEachSide, start - document.begin);
         at < std::min(document.end, after + kWordsEachSide); ++at) {
      const Term term = terms_[index_->type_of(index_->form_at(at))];
      if (term.scale > 0 && (at < start || at >= after))
        add_scaled(vectors_->row(term.row), term.scale, vector);
    }
    if (!normalize(vector)) return false;
    add_scaled(shared_, -1, vector);
    normalize(vector);
    return true;
  }

  /// Returns the vectors of a sample of the lines. From now on `compute` subtracts their mean.
  base::Matrix fit() {
    std::vector<std::size_t> known;
    std::vector<float> vector(shared_.size());
    std::vector<float> sum(shared_.size());
    const std::size_t tried = std::min(kMostLinesToFit, hits_->size());
    for (std::size_t i = 0; i < tried; ++i) {
      const std::size_t hit = base::Stretch{0, hits_->size()}.part(i, tried).begin;
      if (!compute(hit, vector)) continue;
      known.push_back(hit);
      add_scaled(vector, 1, sum);
    }
    if (!known.empty()) add_scaled(sum, 1 / static_cast<float>(known.size()), shared_);
    base::Matrix rows(known.size(), shared_.size());
    for (std::size_t i = 0; i < known.size(); ++i)
      static_cast<void>(compute(known[i], rows.row(i)));
    return rows;
  }

  static bool normalize(std::span<float> vector) {
    const auto scale = static_cast<float>(vectors::inverse_norm(vector));
    for (float& value : vector) value *= scale;
    return scale > 0;
  }

 private:
  struct Term {
    std::uint32_t row = 0;
    float scale = 0;
  };

  const IndexData* index_;
  const Hits* hits_;
  const Vectors* vectors_;
  std::vector<Term> terms_;
  std::vector<float> shared_;
};

base::Matrix find_centres(const base::Matrix& sample, const Ordering& ordering,
                          const Context& context) {
  base::Matrix centres(std::min<std::size_t>(ordering.senses, sample.rows()), sample.columns());
  const std::vector<std::uint32_t> groups =
      vectors::cluster_rows(sample, {centres.rows(), 30, ordering.seed, {Backend::kCpu}}, context);
  for (std::size_t i = 0; i < groups.size(); ++i)
    add_scaled(sample.row(i), 1, centres.row(groups[i]));
  for (std::size_t group = 0; group < centres.rows(); ++group)
    ContextVectors::normalize(centres.row(group));
  return centres;
}

/// Numbers the groups from 1, the largest first. The group `unknown` stays last.
void renumber(std::span<Sense> senses, std::size_t unknown) {
  std::vector<std::uint64_t> sizes(unknown + 1);
  for (const Sense& sense : senses) ++sizes[sense.group];
  std::vector<std::size_t> by_size(sizes.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(std::span(by_size).first(unknown), std::greater(),
                           [&](std::size_t group) { return sizes[group]; });
  for (Sense& sense : senses)
    sense.group =
        static_cast<std::uint16_t>(std::ranges::find(by_size, sense.group) - by_size.begin() + 1);
}

}  // namespace

std::vector<Sense> find_senses(const IndexData& index, const Hits& hits, const Ordering& ordering,
                               const Context& context) {
  if (!ordering.vectors) throw UsageError("--sort sense needs --vectors, which gpu_w2v makes");
  if (ordering.senses < 1 || ordering.senses > kMaxSenses)
    throw UsageError(fmt::format("--senses must be from 1 to {}", kMaxSenses));
  if (hits.size() == 0) return {};
  ContextVectors lines(index, hits, *ordering.vectors);
  const base::Matrix sample = lines.fit();
  if (sample.rows() == 0)
    throw UsageError(
        "the vectors have none of the words around the hits; train some on this corpus");
  const base::Matrix centres = find_centres(sample, ordering, context);

  std::vector<Sense> senses(hits.size(), {static_cast<std::uint16_t>(centres.rows())});
  base::parallel_ranges(
      hits.size(), 4096, thread_count(context), [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        std::vector<float> vector(centres.columns());
        std::vector<float> cosines(centres.rows());
        for (std::size_t hit = begin; hit < end; ++hit) {
          if (!lines.compute(hit, vector)) continue;
          for (std::size_t group = 0; group < cosines.size(); ++group)
            cosines[group] = std::transform_reduce(vector.begin(), vector.end(),
                                                   centres.row(group).begin(), 0.0F);
          const auto best = std::ranges::max_element(cosines);
          senses[hit] = {static_cast<std::uint16_t>(best - cosines.begin()),
                         static_cast<std::uint16_t>((1 - std::clamp(*best, -1.0F, 1.0F)) * 32'000)};
        }
      });
  renumber(senses, centres.rows());
  return senses;
}

}  // namespace wordwarp::concord
