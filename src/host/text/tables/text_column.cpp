#include "text/tables/text_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

constexpr std::array<std::string_view, 7> kUsualNames{"text",     "full_text", "texto",   "content",
                                                      "contents", "body",      "sentence"};

}  // namespace

bool is_usual_text_name(std::string_view name) {
  return std::ranges::count(kUsualNames, fold_case(name)) > 0;
}

std::size_t choose_text_column(const std::string& file, std::span<const std::string> names,
                               std::span<const std::size_t> bytes, const FormatSetting& setting) {
  const auto place_of = [&](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(names, fold_case(name), fold_case) -
                                    names.begin());
  };
  if (const std::string& wanted = setting.options->text_column; !wanted.empty()) {
    if (is_utf8(wanted) && place_of(wanted) < names.size()) return place_of(wanted);
    throw InputError(fmt::format("{} has no \"{}\" for --text-column; it has {}", file, wanted,
                                 fmt::join(names, ", ")));
  }
  for (const std::string_view name : kUsualNames) {
    if (place_of(name) < names.size()) return place_of(name);
  }
  const auto longest = static_cast<std::size_t>(std::ranges::max_element(bytes) - bytes.begin());
  if (names.size() > 1) setting.log->guessed_text_column(file, names[longest]);
  return longest;
}

}  // namespace wordwarp::text
