#include "wordwarp/vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/decompress.hpp"
#include "vectors/cosines.hpp"
#include "vectors/fasttext_format.hpp"
#include "vectors/table.hpp"
#include "vectors/word2vec_format.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

namespace {

std::vector<Neighbour> rank_by_cosine(const base::Matrix& rows, const base::Matrix& unit_query,
                                      std::size_t count, std::size_t excluded) {
  base::Matrix cosines(1, rows.rows());
  vectors::compute_cosines(unit_query, rows, 0, cosines);
  std::vector<Neighbour> others;
  others.reserve(rows.rows());
  for (std::size_t other = 0; other < rows.rows(); ++other) {
    if (other != excluded) others.push_back({other, cosines.row(0)[other]});
  }
  const auto end = others.begin() + static_cast<std::ptrdiff_t>(std::min(count, others.size()));
  std::ranges::partial_sort(others, end, [](const Neighbour& a, const Neighbour& b) {
    return a.cosine != b.cosine ? a.cosine > b.cosine : a.id < b.id;
  });
  return {others.begin(), end};
}

}  // namespace

Vectors Vectors::load(const std::string& path, const Context& context) {
  io::ByteStream stream = io::decompressed(io::open_file(path, context));
  const auto read = vectors::is_fasttext(stream.peek(sizeof(vectors::fasttext::Settings)))
                        ? vectors::read_fasttext
                        : vectors::read_word2vec;
  return Vectors(std::make_shared<vectors::Table>(read(std::move(stream), context)));
}

void Vectors::save(OutputFile& file, VectorFormat format, const Context& context) const {
  if (format == VectorFormat::kFastText) {
    vectors::write_fasttext(*table_, file, context);
  } else {
    vectors::write_word2vec(*table_, format, file, context);
  }
}

std::size_t Vectors::size() const { return table_->words.size(); }
std::size_t Vectors::dim() const { return table_->rows.columns(); }
std::string_view Vectors::word(std::size_t id) const { return table_->words.words()[id]; }
std::span<const float> Vectors::row(std::size_t id) const { return table_->rows.row(id); }

std::optional<std::size_t> Vectors::find(std::string_view word) const {
  return table_->words.find(word);
}

std::optional<std::vector<float>> Vectors::vector(std::string_view word) const {
  if (const auto id = find(word)) return std::vector(row(*id).begin(), row(*id).end());
  const std::optional<vectors::Subwords>& subwords = table_->subwords;
  if (!subwords) return std::nullopt;
  std::vector<float> mean(dim());
  subwords->compose(word, std::nullopt, mean);
  return mean;
}

std::vector<Neighbour> Vectors::nearest(std::size_t id, std::size_t count) const {
  return rank_by_cosine(table_->rows, vectors::unit_rows(table_->rows, std::array{id}), count, id);
}

std::vector<Neighbour> Vectors::nearest_to(std::span<const float> vector, std::size_t count) const {
  if (vector.size() != dim()) {
    throw UsageError(
        fmt::format("the query has {} values, and the vectors {}", vector.size(), dim()));
  }
  base::Matrix query(1, dim());
  std::ranges::copy(vector, query.row(0).begin());
  return rank_by_cosine(table_->rows, vectors::unit_rows(query, std::array<std::size_t, 1>{0}),
                        count, size());
}

}  // namespace wordwarp
