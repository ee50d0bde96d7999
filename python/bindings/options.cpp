#include "wordwarp/options.hpp"

#include <nanobind/stl/variant.h>

#include "bindings/bindings.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::python {
namespace {

/// The values come as bytes, since a file's name need not be UTF-8.
void set_option(Options& options, std::string_view name, const std::vector<nb::bytes>& values) {
  Option::Texts texts;
  texts.reserve(values.size());
  for (const nb::bytes& value : values) texts.emplace_back(value.c_str(), value.size());
  options.set(name, texts);
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("help", &Option::help)
      .def_ro("section", &Option::section)
      .def_ro("choices", &Option::choices)
      .def_prop_ro("is_switch",
                   [](const Option& option) { return option.kind == Option::Kind::kSwitch; })
      .def("value", &Option::value);
  nb::class_<Options>(module, "Options")
      .def("all",
           [](const Options& options) {
             return std::vector(options.all().begin(), options.all().end());
           })
      .def("set", set_option);
  nb::class_<Placement>(module, "Placement")
      .def(nb::init<>())
      .def("options", options_of<Placement>(declare_placement), nb::keep_alive<0, 1>());
}

}  // namespace wordwarp::python
