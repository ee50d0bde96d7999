#pragma once

#include <cstdint>
#include <string>

namespace wordwarp {

enum class Tokenization : std::uint8_t {
  kWhitespace,           ///< Whatever lies between spaces.
  kWords,                ///< Unicode word breaks; tokens that hold a letter or a digit.
  kWordsAndPunctuation,  ///< Unicode word breaks; every token.
};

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

/// Plain text has only the first.
enum class Layer : std::uint8_t { kWord, kLemma, kPos };

/// It goes up whenever the same text would be cut or spelled differently.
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
  /// Any name that ICU knows. Empty detects it, file by file.
  std::string encoding;

  InputFormat format = InputFormat::kAuto;
  /// The name of the CSV column or JSON field that holds the text. Empty finds it.
  std::string text_column;
  /// The columns of vertical text, such as "word,pos,lemma". Empty finds them.
  std::string vertical_columns;
  /// The element that is a document in XML and vertical text. Empty finds it.
  std::string document_tag;
  /// Such as "fr" or "tr_TR": whose elisions and letter case. An index also sorts by its alphabet.
  std::string locale;
  /// An index or a checkpoint gives the one that it was made with, so that new text is cut alike.
  std::uint32_t tokenizer_version = kTokenizerVersion;
  /// A tagger's file, or an installed language. It then cuts the text, and gives it lemmas and
  /// tags.
  std::string tagger;
};

/// Whether the text would be cut or spelled differently with no locale.
bool locale_changes_words(const TextOptions& options);

}  // namespace wordwarp
