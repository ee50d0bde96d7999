#include "web/meaning.hpp"

#include <algorithm>

#include "meaning/index_text.hpp"
#include "text/unicode.hpp"
#include "web/requests.hpp"
#include "web/routes.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/train.hpp"
#include "wordwarp/word_lookup.hpp"

namespace wordwarp::web {
namespace {

constexpr const char* kVectorsName = "the vocabulary";

/// A token with a space is left out, since word2vec's format cannot hold it.
bool is_word(std::string_view token) {
  return text::holds_letter_or_digit(token) && token.find(' ') == std::string_view::npos;
}

}  // namespace

Vectors train_vectors(const Index& index, const Placement& placement, const Context& context) {
  base::WordTable words;
  const meaning::IndexWords source(index, {}, words, context, is_word);
  const meaning::Passage whole{&source, {0, index.tokens()}};
  const Corpus corpus =
      meaning::corpus_of({&whole, 1}, words.words(), CorpusOptions().min_count, context);
  TrainOptions options{.placement = placement};
  const Effort effort = effort_for(corpus, options);
  options.epochs = effort.epochs;
  options.sample = effort.sample;
  return train(corpus, options, context).vectors;
}

Json find_neighbours(const Call& call) {
  constexpr std::size_t kMostWords = 7;
  if (!call.study.vectors) throw UsageError("this corpus has no vectors yet");
  const Vectors& vectors = *call.study.vectors;
  std::string typed = call.in.text("q");
  std::ranges::replace_if(typed, [](char byte) { return byte == ',' || byte == '|'; }, ' ');
  const std::vector<std::string> words = split_at_spaces(typed);
  if (words.empty() || words.size() > kMostWords) throw UsageError("type from one to seven words");
  const std::size_t count = call.in.number("neighbours", 10, 100);

  const std::vector<MapPoint> points =
      map_neighbours(vectors, kVectorsName, words, count, call.context);
  WordLookup lookup(vectors, kVectorsName);
  Json lists = Json::array();
  for (const std::string& word : words) {
    const std::optional<WordLookup::Found> found = lookup.find(word);
    if (!found) continue;
    VectorQuery query{.positive = {found->vector}};
    if (found->id) query.excluded = {*found->id};
    Json near = Json::array();
    for (const Neighbour& own : search(vectors, query, count, call.context))
      near.push_back({{"word", vectors.word(own.id)}, {"cosine", own.cosine}});
    lists.push_back({{"word", found->word}, {"neighbours", near}});
  }
  Json mapped = Json::array();
  for (const MapPoint& point : points) mapped.push_back(point.word);

  const auto command = [&](const std::string& name) {
    std::vector<std::string> all{
        "gpu_w2v", name, "--vectors", call.study.vectors_file, "--top", std::to_string(count)};
    if (std::ranges::any_of(words, [](const std::string& word) { return word.starts_with('-'); }))
      all.emplace_back("--");
    all.insert(all.end(), words.begin(), words.end());
    return command_of(all);
  };
  return {{"words", lists},
          {"svg", draw_map(points)},
          {"points", mapped},
          {"command", command("similar") + "\n" + command("plot") + " > map.svg"}};
}

}  // namespace wordwarp::web
