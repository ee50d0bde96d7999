#include "bindings/tokens.hpp"

namespace wordwarp::python {
namespace {

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

std::string spell_integer(PyObject* key, std::string_view mark) {
  return std::string(mark) + nb::str(checked(PyNumber_Index(key))).c_str();
}

std::string_view utf8_of(PyObject* text) {
  if (PyUnicode_IS_COMPACT_ASCII(text))
    return {static_cast<const char*>(PyUnicode_DATA(text)),
            static_cast<std::size_t>(PyUnicode_GET_LENGTH(text))};
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text, &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

}  // namespace

std::span<PyObject* const> SentenceReader::items() const {
  return {PySequence_Fast_ITEMS(items_.ptr()),
          static_cast<std::size_t>(PySequence_Fast_GET_SIZE(items_.ptr()))};
}

std::string_view SentenceReader::spell_other(PyObject* token) {
  if (takes_integers_ && PyIndex_Check(token) != 0)
    return numbers_.emplace_back(spell_integer(token, kIntegerMark));
  nb::raise_type_error("sentence %s holds a token of type %s, and tokens must be str%s",
                       std::to_string(sentences_).c_str(), Py_TYPE(token)->tp_name,
                       takes_integers_ ? " or int" : "");
}

std::span<const std::string_view> SentenceReader::read(nb::handle sentence) {
  constexpr std::size_t kAhead = 8;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (sentences_++ == 0 && nb::isinstance<nb::str>(sentence)) {
    nb::module_::import_("wordwarp.errors")
        .attr("warn")("a sentence is a string, so its words are its characters; split it first");
  }
  items_ = checked(PySequence_Fast(sentence.ptr(), "a sentence must be a list"));
  if (!numbers_.empty()) numbers_.clear();
  const std::span<PyObject* const> all = items();
  tokens_.resize(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    __builtin_prefetch(all[std::min(i + kAhead, all.size() - 1)]);
    tokens_[i] = PyUnicode_Check(all[i]) != 0 ? utf8_of(all[i]) : spell_other(all[i]);
  }
  return tokens_;
}

base::WordList to_words(const nb::list& keys, std::string_view mark) {
  base::WordList words;
  for (const nb::handle key : keys) {
    if (PyUnicode_Check(key.ptr()) == 0) {
      if (PyIndex_Check(key.ptr()) == 0)
        nb::raise_type_error("for this, keys must be str or int, and one is of type %s",
                             Py_TYPE(key.ptr())->tp_name);
      words.push_back(spell_integer(key.ptr(), mark));
    } else if (PyUnicode_IS_COMPACT_ASCII(key.ptr())) {
      words.push_back(utf8_of(key.ptr()));
    } else {
      const auto bytes = nb::borrow<nb::bytes>(
          checked(PyUnicode_AsEncodedString(key.ptr(), "utf-8", "surrogateescape")));
      words.push_back({bytes.c_str(), bytes.size()});
    }
  }
  return words;
}

nb::list to_keys(const base::WordList& words, std::size_t count) {
  nb::list keys;
  for (std::size_t id = 0; id < count; ++id) {
    const std::string_view word = words[id];
    const std::string_view digits =
        word.starts_with(kIntegerMark) ? word.substr(kIntegerMark.size()) : "";
    const bool is_integer =
        !digits.empty() && digits != "-" &&
        digits.find_first_not_of("0123456789", digits[0] == '-' ? 1 : 0) == std::string_view::npos;
    keys.append(is_integer ? nb::object(nb::int_(to_str(digits))) : nb::object(to_str(word)));
  }
  return keys;
}

}  // namespace wordwarp::python
