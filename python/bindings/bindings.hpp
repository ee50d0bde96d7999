#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/options.hpp"

/// `wordwarp._core` exposes the public C++ API nearly as it is, and the private parts that work on
/// NumPy's arrays. The package in python/wordwarp/ builds the interface for users on top of it.
namespace wordwarp::python {

namespace nb = nanobind;

/// A path is used because, unlike a string, it takes a file name that is not UTF-8.
using Path = std::filesystem::path;
using Strings = nb::typed<nb::list, nb::str>;

inline std::vector<std::string> to_strings(const std::vector<Path>& paths) {
  return {paths.begin(), paths.end()};
}

inline nb::str to_str(std::string_view text, const char* errors = "replace") {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors);
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

/// A message of the library, with options named as Python's arguments.
nb::str to_message(std::string_view message);

/// Makes a method that returns an object's options, as `declare` binds them to its members.
template <typename Holder, typename Declare>
auto options_of(Declare declare) {
  return [declare](Holder& holder) {
    Options options;
    declare(options, holder);
    return options;
  };
}

void bind_options(nb::module_& module);
void bind_vectors(nb::module_& module);
void bind_rows(nb::module_& module);
void bind_sections(nb::module_& module);
void bind_phrases(nb::module_& module);
void bind_training(nb::module_& module);
void bind_concordance(nb::module_& module);
void bind_tagger(nb::module_& module);
void bind_triples(nb::module_& module);

}  // namespace wordwarp::python
