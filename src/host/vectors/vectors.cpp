#include "wordwarp/vectors.hpp"

#include <algorithm>
#include <array>

#include "io/decompress.hpp"
#include "vectors/cosines.hpp"
#include "vectors/table.hpp"
#include "vectors/word2vec_format.hpp"

namespace wordwarp {

Vectors Vectors::load(const std::string& path, const Context& context) {
  return Vectors(std::make_shared<vectors::Table>(
      vectors::read_word2vec(io::decompressed(io::open_file(path, context)), context)));
}

void Vectors::save(OutputFile& file, VectorFormat format, const Context& context) const {
  vectors::write_word2vec(*table_, format, file, context);
}

std::size_t Vectors::size() const { return table_->words.size(); }
std::size_t Vectors::dim() const { return table_->rows.columns(); }
std::string_view Vectors::word(std::size_t id) const { return table_->words.words()[id]; }
std::span<const float> Vectors::row(std::size_t id) const { return table_->rows.row(id); }

std::optional<std::size_t> Vectors::find(std::string_view word) const {
  return table_->words.find(word);
}

std::vector<Neighbour> Vectors::nearest(std::size_t id, std::size_t count) const {
  base::Matrix cosines(1, size());
  vectors::compute_cosines(vectors::unit_rows(table_->rows, std::array{id}), table_->rows, 0,
                           cosines);
  std::vector<Neighbour> others;
  others.reserve(size());
  for (std::size_t other = 0; other < size(); ++other) {
    if (other != id) others.push_back({other, cosines.row(0)[other]});
  }
  const auto end = others.begin() + static_cast<std::ptrdiff_t>(std::min(count, others.size()));
  std::ranges::partial_sort(others, end, [](const Neighbour& a, const Neighbour& b) {
    return a.cosine != b.cosine ? a.cosine > b.cosine : a.id < b.id;
  });
  return {others.begin(), end};
}

}  // namespace wordwarp
