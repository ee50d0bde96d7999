#pragma once

#include <cstdint>
#include <string>

namespace wordwarp {

enum class Tokenization : std::uint8_t {
  kWhitespace,           ///< Whatever lies between spaces.
  kWords,                ///< Unicode word breaks; tokens that hold a letter or a digit.
  kWordsAndPunctuation,  ///< Unicode word breaks; every token.
};

/// What ends a sentence in plain text: any line end, or only a blank line.
enum class SentenceUnit : std::uint8_t { kLine, kParagraph };

enum class InputFormat : std::uint8_t {
  kAuto,  ///< File by file, from its name and its first lines.
  kText,
  kHtml,
  kXml,  ///< TEI among others.
  kDocx,
  kJsonLines,
  kCsv,
  kConllu,
  kVertical,   ///< CWB's: a token to a line, between XML tags.
  kTagged,     ///< `word_TAG`.
  kSubtitles,  ///< SRT and WebVTT.
  kEpub,
  kPdf,  ///< Through the program `pdftotext`.
};

/// The layers that can be chosen without a name. Plain text has only `kWord`.
enum class Layer : std::uint8_t { kWord, kLemma, kPos };

/// The version of the tokeniser. It goes up whenever the same text would be cut or spelled
/// differently.
inline constexpr std::uint32_t kTokenizerVersion = 2;

/// How bytes become words.
struct TextOptions {
  Tokenization tokenization = Tokenization::kWhitespace;
  bool lowercase = false;
  /// Keeps "disse-lhe" as one word where word breaks would split it.
  bool keep_hyphens = false;
  /// Writes every digit as 0.
  bool zero_digits = false;
  SentenceUnit sentences = SentenceUnit::kLine;
  /// The text's encoding, by any name that ICU knows. If it is empty, each file's encoding is
  /// detected.
  std::string encoding;

  InputFormat format = InputFormat::kAuto;
  /// The name of the CSV column or JSON field that holds the text. Empty finds it.
  std::string text_column;
  /// The columns of vertical text, such as "word,pos,lemma". Empty finds them.
  std::string vertical_columns;
  /// The element that is a document in XML and vertical text. Empty finds it.
  std::string document_tag;
  /// The locale whose rules for elisions and letter case apply, such as "fr" or "tr_TR". An index
  /// also sorts by its alphabet.
  std::string locale;
  /// The version of the tokeniser's rules to follow. An index or a checkpoint gives the version
  /// that it was made with, so that new text is cut alike.
  std::uint32_t tokenizer_version = kTokenizerVersion;
  /// A tagger's file, or an installed language. If one is named, the tagger cuts the text, and
  /// gives it lemmas and tags.
  std::string tagger;
};

/// Whether the options' locale changes how text is cut or spelled.
bool locale_changes_words(const TextOptions& options);

}  // namespace wordwarp
