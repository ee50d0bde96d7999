#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace wordwarp::text {

/// ICU's own name for an encoding, such as "UTF-8". Throws if it knows none such.
std::string canonical_encoding(const std::string& name);

/// Converts to valid UTF-8 block by block, and replaces bytes that the encoding does not have.
class Transcoder {
 public:
  explicit Transcoder(const std::string& encoding);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder();

  /// An empty block is the end. The result is valid until the next call.
  std::string_view convert(std::string_view block);
  [[nodiscard]] std::uint64_t bad_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Converts one word to UTF-8, as a `Transcoder` would.
std::string convert_word(const std::string& encoding, std::string_view word);

}  // namespace wordwarp::text
