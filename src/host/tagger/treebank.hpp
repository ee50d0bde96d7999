#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/reading/chunk.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::tagger {

struct Word {
  /// Where the word lies in its sentence's text. The later words of a contraction are empty ranges
  /// at its end.
  text::Token written;
  /// The word and its lemma are as `plain_form` gives them. A value that the treebank leaves open
  /// is empty.
  std::string form;
  std::string lemma;
  std::string upos;
  std::string xpos;
};

struct Sentence {
  std::string text;
  std::vector<Word> words;
};

/// Appends the chunk's given tokens. The first of them may go on with the last sentence.
void collect_sentences(const text::Chunk& chunk, std::vector<Sentence>& sentences);

/// Reads CoNLL-U files, in which every word must have a UPOS.
std::vector<Sentence> read_treebank(std::span<const std::string> paths, const Context& context);

std::size_t count_words(std::span<const Sentence> sentences);

}  // namespace wordwarp::tagger
