#include "concord/form_key.hpp"

#include <algorithm>

#include "text/cells.hpp"
#include "text/normalize.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {

void FormKey::take_labels() {
  const std::string_view key = text;
  mark = static_cast<text::SentenceMark>(key[1]);
  starts_contraction = key[2] == '+';
  text.remove_prefix(3);
  for (std::string_view& each : labels) {
    each = text.substr(0, text.find(kSeparator));
    text.remove_prefix(each.size() + 1);
  }
  token = text.substr(0, token.size() - (key.size() - text.size()));
}

void append_labels(const text::Chunk& chunk, std::size_t given, std::string& key) {
  key += {FormKey::kSeparator, static_cast<char>(chunk.given[given].mark),
          chunk.given[given].starts_contraction ? '+' : '-'};
  for (const Layer layer : {Layer::kWord, Layer::kLemma, Layer::kPos}) {
    const std::string_view label = chunk.label(given, layer);
    std::ranges::replace_copy_if(text::valid_prefix(label.substr(0, text::kMaxWordBytes)),
                                 std::back_inserter(key), text::is_control, ' ');
    key += FormKey::kSeparator;
  }
}

std::string type_of_token(std::string_view token, const TextOptions& options) {
  if (text::is_ascii(token) && !options.zero_digits) return text::fold_case(token);
  return text::fold_case(text::normalize(token, options));
}

}  // namespace wordwarp::concord
