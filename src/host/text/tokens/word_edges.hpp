#pragma once

#include <string_view>
#include <vector>

#include "text/tokens/token.hpp"
#include "wordwarp/text_options.hpp"

/// Corrections for where people see other words than Unicode's rules do. Tokeniser version 1
/// applies none of them.
namespace wordwarp::text {

inline constexpr char32_t kSoftHyphen = 0xAD;

/// The words of a language that lose their vowel before an apostrophe, each between spaces. It is
/// empty if the language has none.
std::string_view elided_words(std::string_view locale);

/// For the tokens from `first` on: parts words from the underscores that mark italics and from the
/// elided words before them, and drops marks that cannot be seen.
void trim_words(std::string_view text, std::string_view elided, bool keep_punctuation,
                std::size_t first, std::vector<Token>& tokens);

/// Joins the halves of each word that a soft hyphen broke at a line's end.
void join_broken_words(std::string_view text, std::vector<Token>& tokens);

}  // namespace wordwarp::text
