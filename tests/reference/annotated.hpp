#pragma once

#include <array>
#include <string>
#include <vector>

namespace wordwarp::reference {

struct Word {
  /// Word, lemma and tag.
  std::array<std::string, 3> layers;
  bool starts_sentence;
};

struct AnnotatedDocument {
  int year;
  std::vector<Word> words;
};

using AnnotatedCorpus = std::vector<AnnotatedDocument>;

/// A hit: its document, its first word, and the word after its last.
using Match = std::array<std::size_t, 3>;

}  // namespace wordwarp::reference
