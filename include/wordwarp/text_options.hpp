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

/// How bytes become words.
struct TextOptions {
  Tokenization tokenization = Tokenization::kWhitespace;
  bool lowercase = false;
  /// Keeps "disse-lhe" as one word where word breaks would split it.
  bool keep_hyphens = false;
  /// Writes every digit as 0.
  bool zero_digits = false;
  SentenceUnit sentences = SentenceUnit::kLine;
  /// Any name that ICU knows. Empty detects UTF-8, UTF-16 and Windows-1252, file by file.
  std::string encoding;
};

}  // namespace wordwarp
