#pragma once

#include <deque>
#include <span>

#include "base/word_list.hpp"
#include "bindings/bindings.hpp"

namespace wordwarp::python {

/// The library knows only text, so an integer key is passed as U+FFFF and then its digits. U+FFFF
/// is a noncharacter, so real text should not hold it.
inline constexpr std::string_view kIntegerMark = "\uFFFF";

/// Reads one sentence after another. A result lasts until the next call.
class SentenceReader {
 public:
  explicit SentenceReader(bool takes_integers) : takes_integers_(takes_integers) {}

  std::span<const std::string_view> read(nb::handle sentence);
  /// The Python objects of the last sentence's tokens.
  [[nodiscard]] std::span<PyObject* const> items() const;
  [[nodiscard]] std::uint64_t sentences() const { return sentences_; }

 private:
  std::string_view spell_other(PyObject* token);

  bool takes_integers_;
  std::uint64_t sentences_ = 0;
  nb::object items_;
  std::vector<std::string_view> tokens_;
  std::deque<std::string> numbers_;
};

/// Encodes keys as UTF-8, with surrogate escapes turned back into their bytes. An integer is
/// written as `mark` and its digits.
base::WordList to_words(const nb::list& keys, std::string_view mark);
/// Returns the first `count` words as keys. One that has `kIntegerMark` becomes an integer again.
nb::list to_keys(const base::WordList& words, std::size_t count);

}  // namespace wordwarp::python
