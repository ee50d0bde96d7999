#include "text/regex_classes.hpp"

#include <algorithm>
#include <array>

namespace wordwarp::text {

std::string with_unicode_classes(std::string_view pattern) {
  struct Class {
    std::string_view typed;
    std::string_view outside;
    std::string_view inside;
  };
  // The underscore is connecting punctuation, \p{Pc}, and belongs to words.
  constexpr std::string_view kNotWord = R"(\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC)";
  constexpr std::array<Class, 8> kClasses{{{R"(\w)", R"([\pL\pM\pN_])", R"(\pL\pM\pN_)"},
                                           {R"(\W)", R"([^\pL\pM\pN_])", kNotWord},
                                           {R"(\d)", R"(\p{Nd})", R"(\p{Nd})"},
                                           {R"(\D)", R"(\P{Nd})", R"(\P{Nd})"},
                                           {"[:alpha:]", R"(\pL)", R"(\pL)"},
                                           {"[:alnum:]", R"([\pL\pN])", R"(\pL\pN)"},
                                           {"[:upper:]", R"(\p{Lu})", R"(\p{Lu})"},
                                           {"[:lower:]", R"(\p{Ll})", R"(\p{Ll})"}}};
  std::string result;
  for (bool inside = false; !pattern.empty();) {
    const auto* named = std::ranges::find_if(
        kClasses, [&](const Class& each) { return pattern.starts_with(each.typed); });
    std::size_t size = pattern[0] == '\\' ? 2 : 1;
    if (named != kClasses.end()) {
      result += inside ? named->inside : named->outside;
      size = named->typed.size();
    } else {
      if (pattern[0] == '[' || pattern[0] == ']') inside = pattern[0] == '[';
      result += pattern.substr(0, size);
    }
    pattern.remove_prefix(std::min(size, pattern.size()));
  }
  return result;
}

}  // namespace wordwarp::text
