#include "reference/tokenizer.hpp"

#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>

#include <memory>

namespace wordwarp::reference {
namespace {

using Text = icu::UnicodeString;
using Texts = std::vector<Text>;

icu::UnicodeSet set_of(const char16_t* pattern) {
  UErrorCode status = U_ZERO_ERROR;
  return {Text(pattern), status};
}

Text nfc(const Text& text) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::Normalizer2::getNFCInstance(status)->normalize(text, status);
}

/// The parts between the set's characters, with those characters as parts too if `keep` is set.
Texts split(const Text& text, const icu::UnicodeSet& at, bool keep = false) {
  Texts parts(1);
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 code = text.char32At(i);
    if (at.contains(code) == 0) {
      parts.back().append(code);
      continue;
    }
    if (keep) parts.emplace_back(code);
    parts.emplace_back();
  }
  return parts;
}

bool is_word(const Text& text) {
  static const icu::UnicodeSet letters_and_digits = set_of(u"[[:L:][:Nd:][:Nl:]]");
  return letters_and_digits.containsSome(text) != 0;
}

Texts segments_of(const Text& piece) {
  static const icu::UnicodeSet alone = set_of(u"[@\\:\uFE55\uFF1A]");
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  Texts segments;
  for (const Text& part : split(piece, alone, true)) {
    const Text composed = nfc(part);
    breaks->setText(composed);
    for (int32_t from = 0, to = breaks->next(); to != icu::BreakIterator::DONE;
         to = breaks->next()) {
      segments.emplace_back(composed, from, to - from);
      from = to;
    }
  }
  return segments;
}

Texts words_of(const Text& piece, const TextOptions& options) {
  const Texts segments = segments_of(piece);
  Texts words;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    Text word = segments[i];
    while (
        options.keep_hyphens && is_word(word) && i + 2 < segments.size() &&
        (segments[i + 1] == u"-" || segments[i + 1] == u"\u2010" || segments[i + 1] == u"\u2011") &&
        is_word(segments[i + 2])) {
      word += segments[i + 1] + segments[i + 2];
      i += 2;
    }
    if (!is_word(word) && options.tokenization == Tokenization::kWords) continue;
    word.findAndReplace(u"\u00AD", u"").findAndReplace(u"’", u"'").findAndReplace(u"‘", u"'");
    words.push_back(word.findAndReplace(u"\u2010", u"-").findAndReplace(u"\u2011", u"-"));
  }
  return words;
}

std::string spell(Text word, const TextOptions& options) {
  for (int32_t i = 0; options.zero_digits && i < word.length(); ++i) {
    if (u_isdigit(word[i]) != 0) word.setCharAt(i, u'0');
  }
  word = nfc(word);
  if (options.lowercase) word = nfc(word.toLower(icu::Locale::getRoot()));
  std::string utf8;
  word.toUTF8String(utf8);
  return utf8;
}

}  // namespace

Sentences tokenize(std::string_view utf8, const TextOptions& options) {
  static const icu::UnicodeSet separators = set_of(u"[[:White_Space:][:Cc:]\\u200B\\uFEFF]");
  static const icu::UnicodeSet line_ends = set_of(u"[\\r\\n]");
  Text text = Text::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())});
  Sentences sentences(1);
  for (const Text& line : split(text.findAndReplace(u"\r\n", u"\n"), line_ends)) {
    if (options.sentences == SentenceUnit::kLine || separators.containsAll(line) != 0) {
      sentences.emplace_back();
    }
    for (const Text& piece : split(line, separators)) {
      const bool whole = options.tokenization == Tokenization::kWhitespace;
      for (const Text& token : whole ? Texts{piece} : words_of(piece, options)) {
        const std::string word = spell(token, options);
        if (!word.empty() && word.size() <= 1024) sentences.back().push_back(word);
      }
    }
  }
  std::erase(sentences, std::vector<std::string>());
  return sentences;
}

}  // namespace wordwarp::reference
