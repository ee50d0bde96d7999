#include "concord/indexing/keyed_chunk.hpp"

#include <algorithm>
#include <cstring>

#include "concord/indexing/form_key.hpp"

namespace wordwarp::concord {

std::uint32_t KeyedChunk::key_for(const text::GivenToken& given, std::string_view padded_text,
                                  std::uint32_t form_end) {
  const auto next_key = static_cast<std::uint32_t>(keyed_.size());
  const std::uint32_t size = form_end - given.token.begin;
  if (size > UINT8_MAX) return next_key;
  // A word has three entries in `earlier_`, one for each usual form: with no space after it, with
  // one, and at a sentence's start.
  const std::uint32_t variant = given.mark == text::SentenceMark::kStarts ? 2
                                : form_end > given.token.end              ? 1
                                                                          : 0;
  const std::uint32_t details = (static_cast<std::uint32_t>(given.mark) << 24) | (size << 16) |
                                ((form_end - given.token.end) << 8) | (variant << 1) |
                                (given.starts_contraction ? 1 : 0);
  std::uint64_t form = given.token.begin;
  const bool is_short = size < sizeof form;
  if (is_short) {
    std::memcpy(&form, padded_text.data() + given.token.begin, sizeof form);
    form &= (std::uint64_t{1} << (8 * size)) - 1;
  }
  Earlier& earlier = earlier_[given.first_label + variant];
  const bool is_repeat =
      earlier.details == details &&
      (is_short ? earlier.form == form
                : padded_text.substr(earlier.form, size) == padded_text.substr(form, size));
  if (!is_repeat) earlier = {form, details, next_key};
  return earlier.key;
}

std::span<const text::Token> KeyedChunk::take(text::Chunk& chunk,
                                              std::span<const text::Token> tokens) {
  keys_.clear();
  keyed_.clear();
  key_of_token_.resize(tokens.size());
  earlier_.assign(chunk.labels.size() + 2, {});
  std::size_t copied = 0;
  GivenTokens given(chunk);
  std::vector<text::DocumentStart> documents = std::move(chunk.documents);
  auto document = documents.begin();
  const auto copy_until = [&](std::size_t end) {
    for (; document != documents.end() && document->offset <= end; ++document)
      document->offset += keys_.size() - copied;
    if (copied < end) keys_ += chunk.text().substr(copied, end - copied);
    copied = end;
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    constexpr std::size_t kAhead = 16;
    __builtin_prefetch(
        &earlier_[chunk.given[std::min(i + kAhead, chunk.given.size() - 1)].first_label + 1]);
    const text::Token token = tokens[i];
    copy_until(token.begin);
    const text::GivenToken* own = given.find(token);
    const bool is_closed = i + 1 < tokens.size() &&
                           (document == documents.end() || document->offset > tokens[i + 1].begin);
    key_of_token_[i] = own != nullptr && is_closed
                           ? key_for(*own, chunk.text(), tokens[i + 1].begin)
                           : static_cast<std::uint32_t>(keyed_.size());
    if (key_of_token_[i] < keyed_.size()) {
      copied = tokens[i + 1].begin;
      continue;
    }
    const std::size_t begin = keys_.size();
    if (own != nullptr) append_labels(chunk, *own, keys_);
    keyed_.push_back(text::make_token(begin, keys_.size() + (token.end - token.begin)));
  }
  copy_until(chunk.size);
  chunk.assign(keys_);
  chunk.documents = std::move(documents);
  return keyed_;
}

}  // namespace wordwarp::concord
