#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::text {

/// Throws unless `locale`, such as "pt_BR", names a language. Empty is the root locale.
void check_locale(const std::string& locale);

/// Each word's place in ICU's order for the locale. Words that it holds equal go in byte order.
std::vector<std::uint32_t> collation_ranks(std::size_t count,
                                           const std::function<std::string_view(std::size_t)>& word,
                                           const std::string& locale, const Context& context);

/// For each of `words`, counts how many of the sorted words come before it. Those must be in the
/// root locale's order.
std::vector<std::uint32_t> count_preceding(
    const base::WordList& words, std::size_t sorted_count,
    const std::function<std::string_view(std::size_t)>& sorted_word, const Context& context);

}  // namespace wordwarp::text
