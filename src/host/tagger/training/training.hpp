#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tagger/model/model.hpp"
#include "tagger/treebank.hpp"
#include "wordwarp/vectors.hpp"

/// What each part of a model is learnt from. The parts are learnt apart, each on one thread, so a
/// seed gives the same bytes on any number of threads.
namespace wordwarp::tagger {

struct Lesson {
  std::span<const Sentence> sentences;
  /// The tags of each word of each sentence. An XPOS too rare to be learnt is `kMostXposClasses`.
  std::vector<std::vector<Tags>> tags;
  const Lexicon* lexicon;
  std::uint64_t seed;
  const Context* context;

  /// Returns `usual` for a treebank of 200,000 words or less. A larger one needs fewer epochs.
  [[nodiscard]] std::size_t epochs(std::size_t usual) const {
    return std::clamp<std::size_t>((usual * 210'000) / count_words(sentences), (usual + 2) / 3,
                                   usual);
  }
};

void learn_upos(const Lesson& lesson, Model& model);
Weights learn_xpos(const Lesson& lesson, std::span<const std::vector<std::string>> names);
void learn_cutting(const Lesson& lesson, Model& model);
void learn_lemmas(const Lesson& lesson, Rewriter& lemmas);

/// The vectors may be null.
std::shared_ptr<Model> learn_model(std::span<const Sentence> sentences, const Vectors* vectors,
                                   std::uint64_t seed, const Context& context);

}  // namespace wordwarp::tagger
