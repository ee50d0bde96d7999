#include "concord/indexing/form_key.hpp"

#include <algorithm>

#include "text/tables/cells.hpp"
#include "text/tokens/normalize.hpp"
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

const text::GivenToken* GivenTokens::find(text::Token token) {
  while (!rest_.empty() && rest_.front().token.begin < token.begin) rest_ = rest_.subspan(1);
  if (rest_.empty() || rest_.front().token != token) return nullptr;
  return std::exchange(rest_, rest_.subspan(1)).data();
}

void append_label(std::string_view label, std::string& out) {
  const std::size_t begin = out.size();
  out += label.size() > text::kMaxWordBytes
             ? text::valid_prefix(label.substr(0, text::kMaxWordBytes))
             : label;
  std::ranges::replace_if(std::span(out).subspan(begin), text::is_control, ' ');
}

void append_labels(const text::Chunk& chunk, const text::GivenToken& given, std::string& key) {
  key += {FormKey::kSeparator, static_cast<char>(given.mark), given.starts_contraction ? '+' : '-'};
  for (std::size_t layer = 0; layer < text::kUsualLayers.size(); ++layer) {
    append_label(chunk.labels.find(given.first_label, static_cast<text::LayerId>(layer)), key);
    key += FormKey::kSeparator;
  }
}

std::string type_of_token(std::string_view token, const TextOptions& options) {
  if (text::is_ascii(token) && !options.zero_digits) return text::fold_case(token);
  return text::fold_case(text::normalize(token, options));
}

}  // namespace wordwarp::concord
