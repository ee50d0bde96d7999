#include "tagger/treebank.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tagger/model/spelling.hpp"
#include "text/reading/chunk_reader.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::tagger {
namespace {

std::string without_controls(std::string_view text) {
  std::string own(text);
  std::ranges::replace_if(own, text::is_control, ' ');
  return own;
}

void require_tags(const Sentence& sentence, const std::string& document) {
  const auto word = std::ranges::find(sentence.words, "", &Word::upos);
  if (word == sentence.words.end()) return;
  throw InputError(fmt::format(
      R"({}: "{}" has no UPOS, in the sentence "{}"; a treebank needs one for each word, in column 4)",
      document, word->form,
      printable(text::valid_prefix(std::string_view(sentence.text).substr(0, 80)))));
}

}  // namespace

void collect_sentences(const text::Chunk& chunk, std::vector<Sentence>& sentences) {
  const text::LayerId xpos = chunk.find_layer("xpos").value_or(UINT16_MAX);
  std::uint32_t copied = 0;
  for (const text::GivenToken& given : chunk.given) {
    if (sentences.empty() || given.mark == text::SentenceMark::kStarts) {
      sentences.emplace_back();
      copied = given.token.begin;
    }
    std::string& text = sentences.back().text;
    text += text::Token{std::exchange(copied, given.token.end), given.token.end}.in(chunk.text());
    const auto label = [&](text::LayerId layer) {
      return without_controls(chunk.labels.find(given.first_label, layer));
    };
    sentences.back().words.push_back(
        {text::make_token(text.size() - (given.token.end - given.token.begin), text.size()),
         plain_form(label(text::kWordLayer)), plain_form(label(text::kLemmaLayer)),
         label(text::kPosLayer), label(xpos)});
  }
}

std::vector<Sentence> read_treebank(std::span<const std::string> paths, const Context& context) {
  text::ChunkReader reader(paths, {.text = {.format = InputFormat::kConllu}}, context);
  std::vector<Sentence> sentences;
  std::string document;
  for (text::Chunk chunk; reader.next(chunk);) {
    const std::size_t first = sentences.size() - (sentences.empty() ? 0 : 1);
    collect_sentences(chunk, sentences);
    if (!chunk.documents.empty())
      document = chunk.documents[0].name.substr(0, chunk.documents[0].name.rfind('#'));
    for (const Sentence& sentence : std::span(sentences).subspan(first))
      require_tags(sentence, document);
  }
  if (sentences.empty()) {
    throw InputError(fmt::format(
        "{} holds no sentence; a treebank is a CoNLL-U file, such as en_ewt-ud-train.conllu",
        fmt::join(paths, ", ")));
  }
  return sentences;
}

std::size_t count_words(std::span<const Sentence> sentences) {
  std::size_t words = 0;
  for (const Sentence& sentence : sentences) words += sentence.words.size();
  return words;
}

}  // namespace wordwarp::tagger
