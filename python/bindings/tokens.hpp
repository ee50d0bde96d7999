#pragma once

#include <deque>
#include <span>

#include "base/word_list.hpp"
#include "bindings/bindings.hpp"

namespace wordwarp::python {

/// The library knows only text, so it gets an integer key as its digits after U+FFFF, which no text
/// holds.
inline constexpr std::string_view kIntegerMark = "\uFFFF";

/// Reads one sentence after another. A result lasts until the next call.
class SentenceReader {
 public:
  explicit SentenceReader(bool takes_integers) : takes_integers_(takes_integers) {}

  std::span<const std::string_view> read(nb::handle sentence);
  /// The objects that the last sentence has.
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

/// Text that came from bytes which are not UTF-8 goes back to them. Integers are written after
/// `mark`.
base::WordList to_words(const nb::list& keys, std::string_view mark);
/// The first so many, with marked integers as such.
nb::list to_keys(const base::WordList& words, std::size_t count);

}  // namespace wordwarp::python
