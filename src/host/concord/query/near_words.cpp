#include <fmt/format.h>

#include <algorithm>

#include "base/word_table.hpp"
#include "concord/index/layer_view.hpp"
#include "concord/indexing/form_key.hpp"
#include "text/unicode.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp {
namespace {

std::vector<float> vector_of(const Vectors& vectors, std::string_view word) {
  if (!text::is_utf8(word)) throw UsageError("the word is not UTF-8; set the terminal to that");
  for (const std::string& spelling :
       {std::string(word), text::to_nfc(word), text::to_nfc(text::to_lower(word))}) {
    if (const auto id = vectors.find(spelling))
      return {vectors.row(*id).begin(), vectors.row(*id).end()};
  }
  if (auto composed = vectors.vector(word)) return std::move(*composed);
  std::vector<std::string_view> close;
  for (const std::size_t id : suggest_spellings(vectors, word)) close.push_back(vectors.word(id));
  throw UsageError(fmt::format("the vectors have no \"{}\"; {}{}", word,
                               close.empty() ? "try a commoner word" : "they do have ",
                               fmt::join(close, ", ")));
}

}  // namespace

std::vector<std::string> near_words(const Index& index, const Vectors& vectors,
                                    std::string_view word, std::size_t neighbours, Layer layer) {
  const concord::IndexData& data = index.data();
  const auto values = concord::LayerView::require(data, concord::chosen_layer(layer, ""));
  std::string storage;
  base::WordTable folded_values;
  for (std::uint32_t id = 0; layer != Layer::kWord && id < values.values(); ++id)
    folded_values.intern(text::fold_case(values.value(id, storage)));
  const auto occurs = [&](std::string_view type) {
    return layer == Layer::kWord ? data.find_type(type).has_value()
                                 : folded_values.find(type).has_value();
  };

  const VectorQuery query{.positive = {vector_of(vectors, word)}};
  const TextOptions options = data.text_options();
  // Vectors from another corpus may have many neighbours that this one lacks.
  for (std::size_t asked = (4 * std::min(neighbours, vectors.size())) + 4;; asked *= 16) {
    std::vector words{concord::type_of_token(word, options)};
    for (const Neighbour& neighbour : search(vectors, query, std::min(asked, vectors.size()))) {
      if (words.size() > neighbours || !text::is_utf8(vectors.word(neighbour.id))) continue;
      std::string type = concord::type_of_token(vectors.word(neighbour.id), options);
      if (occurs(type) && std::ranges::count(words, type) == 0) words.push_back(std::move(type));
    }
    if (words.size() > neighbours || asked >= vectors.size()) return words;
  }
}

}  // namespace wordwarp
