#pragma once

#include "base/names.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

inline base::Names<Tokenization> tokenization_names() {
  return {{"whitespace", Tokenization::kWhitespace},
          {"words", Tokenization::kWords},
          {"words+punct", Tokenization::kWordsAndPunctuation}};
}

inline base::Names<SentenceUnit> sentence_names() {
  return {{"line", SentenceUnit::kLine}, {"paragraph", SentenceUnit::kParagraph}};
}

inline base::Names<InputFormat> input_format_names() {
  return {{"auto", InputFormat::kAuto},    {"text", InputFormat::kText},
          {"html", InputFormat::kHtml},    {"xml", InputFormat::kXml},
          {"docx", InputFormat::kDocx},    {"jsonl", InputFormat::kJsonLines},
          {"csv", InputFormat::kCsv},      {"conllu", InputFormat::kConllu},
          {"vrt", InputFormat::kVertical}, {"tagged", InputFormat::kTagged}};
}

inline base::Names<Layer> layer_names() {
  return {{"word", Layer::kWord}, {"lemma", Layer::kLemma}, {"pos", Layer::kPos}};
}

/// For `TextOptions::keep_hyphens` and `zero_digits`.
inline base::Names<bool> hyphen_names() { return {{"split", false}, {"keep", true}}; }
inline base::Names<bool> digit_names() { return {{"keep", false}, {"zero", true}}; }

}  // namespace wordwarp::text
