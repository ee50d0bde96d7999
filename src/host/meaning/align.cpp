#include <fmt/core.h>

#include <algorithm>

#include "vectors/cosines.hpp"
#include "vectors/rotation.hpp"
#include "vectors/table.hpp"
#include "wordwarp/change.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

struct Anchors {
  std::vector<std::size_t> own;
  std::vector<std::size_t> other;
};

/// Rows are in order of frequency, and a shared word is ranked by the later of its two rows.
Anchors commonest_shared(const Vectors& vectors, const Vectors& to, std::size_t count) {
  std::vector<std::pair<std::size_t, std::size_t>> shared;
  for (std::size_t id = 0; id < vectors.size(); ++id) {
    if (const auto other = to.find(vectors.word(id))) shared.emplace_back(id, *other);
  }
  std::ranges::stable_sort(shared, {},
                           [](const auto& ids) { return std::max(ids.first, ids.second); });
  shared.resize(std::min(count, shared.size()));
  Anchors anchors;
  for (const auto& [own, other] : shared) {
    anchors.own.push_back(own);
    anchors.other.push_back(other);
  }
  return anchors;
}

}  // namespace

Alignment align(const Vectors& vectors, const Vectors& to, const AlignOptions& options,
                const Context& context) {
  if (vectors.dim() != to.dim())
    throw InputError(
        fmt::format("the vectors have {} and {} dimensions; train both with the same --dim",
                    vectors.dim(), to.dim()));
  const Anchors anchors = commonest_shared(vectors, to, options.anchors);
  const std::size_t count = anchors.own.size();
  if (count == 0)
    throw InputError("the vectors have no word in common; check --lowercase and --tokenize");
  if (count < 2 * vectors.dim()) {
    tell(context, Severity::kWarning,
         fmt::format("{} cannot settle a rotation of {} dimensions, so the two will look more "
                     "alike than they are",
                     count_of(count, "shared word"), vectors.dim()));
  }
  const vectors::Table& old = vectors.table();
  const base::Matrix rotation =
      vectors::fit_rotation(vectors::unit_rows(old.rows, anchors.own),
                            vectors::unit_rows(to.table().rows, anchors.other), context);

  const auto table = std::make_shared<vectors::Table>();
  for (std::size_t id = 0; id < vectors.size(); ++id) table->words.intern(vectors.word(id));
  table->rows = vectors::rotated(old.rows, rotation, context);
  table->origin = old.origin;
  if (old.subwords) {
    table->subwords = {old.subwords->options,
                       vectors::rotated(old.subwords->rows, rotation, context),
                       old.subwords->word_rows, old.subwords->bucket_rows};
  }
  if (old.origin.output)
    table->origin.output = std::make_shared<vectors::Table>(
        vectors::Table{.rows = vectors::rotated(old.origin.output->rows, rotation, context)});

  Alignment aligned{.vectors = Vectors(table), .anchors = count};
  for (std::size_t row = 0; row < rotation.rows(); ++row)
    std::ranges::copy(rotation.row(row), std::back_inserter(aligned.rotation));
  for (std::size_t i = 0; i < count; ++i)
    aligned.mean_cosine +=
        vectors::cosine(table->rows.row(anchors.own[i]), to.row(anchors.other[i])) /
        static_cast<double>(count);
  return aligned;
}

}  // namespace wordwarp
