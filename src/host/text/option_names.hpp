#pragma once

#include "wordwarp/options.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Declares `--locale`, unless it is declared already. Several parts of a command may ask, and the
/// first one's variable is bound.
void declare_locale(Options& options, std::string& locale);

inline Names<Tokenization> tokenization_names() {
  return {{"whitespace", Tokenization::kWhitespace},
          {"words", Tokenization::kWords},
          {"words+punct", Tokenization::kWordsAndPunctuation}};
}

inline Names<SentenceUnit> sentence_names() {
  return {{"line", SentenceUnit::kLine}, {"paragraph", SentenceUnit::kParagraph}};
}

inline Names<InputFormat> input_format_names() {
  return {{"auto", InputFormat::kAuto},
          {"text", InputFormat::kText},
          {"html", InputFormat::kHtml},
          {"xml", InputFormat::kXml},
          {"docx", InputFormat::kDocx},
          {"jsonl", InputFormat::kJsonLines},
          {"csv", InputFormat::kCsv},
          {"conllu", InputFormat::kConllu},
          {"vrt", InputFormat::kVertical},
          {"tagged", InputFormat::kTagged},
          {"subtitles", InputFormat::kSubtitles},
          {"epub", InputFormat::kEpub},
          {"pdf", InputFormat::kPdf}};
}

inline Names<Layer> layer_names() {
  return {{"word", Layer::kWord}, {"lemma", Layer::kLemma}, {"pos", Layer::kPos}};
}

/// For `TextOptions::keep_hyphens` and `zero_digits`.
inline Names<bool> hyphen_names() { return {{"split", false}, {"keep", true}}; }
inline Names<bool> digit_names() { return {{"keep", false}, {"zero", true}}; }

}  // namespace wordwarp::text
