#include "wordwarp/vectors.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "vectors/fasttext_format.hpp"
#include "vectors/row_writer.hpp"
#include "vectors/table.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {

void Vectors::save(OutputFile& file, VectorFormat format, const Context& context) const {
  if (format == VectorFormat::kFastText) {
    vectors::write_fasttext(*table_, file, context);
  } else {
    vectors::write_rows(*table_, format, file, context);
  }
}

void Vectors::save_words(OutputFile& file) const {
  for (std::size_t id = 0; id < size(); ++id) {
    const std::string line = printable(word(id));
    // The projector skips blank lines, which would shift every label after one.
    file.write(trim(line).empty() ? text::kReplacementCharacter : std::string_view(line));
    file.write("\n");
  }
}

/// word2vec.c never trains the row of `</s>`, and leaves it small and random. It cannot be zeros,
/// since word2vec's tools divide by its length.
Vectors Vectors::with_end_marker() const {
  const auto marked = std::make_shared<vectors::Table>();
  marked->rows = base::Matrix(size() + (find(kEndOfSentence) ? 0 : 1), dim());
  marked->words.intern(kEndOfSentence);
  for (std::size_t j = 0; j < dim(); ++j)
    marked->rows.row(0)[j] =
        base::signed_unit(base::random_bits(0, j)) / static_cast<float>(2 * dim());
  for (std::size_t id = 0; id < size(); ++id)
    std::ranges::copy(row(id), marked->rows.row(marked->words.intern(word(id))).begin());
  return Vectors(marked);
}

std::size_t Vectors::size() const { return table_->words.size(); }
std::size_t Vectors::dim() const { return table_->rows.columns(); }
std::string_view Vectors::word(std::size_t id) const { return table_->words.words()[id]; }
std::span<const float> Vectors::row(std::size_t id) const { return table_->rows.row(id); }
std::size_t Vectors::stride() const { return table_->rows.stride(); }
std::span<const std::uint64_t> Vectors::counts() const { return table_->origin.counts; }
bool Vectors::has_subwords() const { return table_->subwords.has_value(); }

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
  return search(*this, {.positive = {{row(id).begin(), row(id).end()}}, .excluded = {id}}, count);
}

}  // namespace wordwarp
