#include "wordwarp/tagger.hpp"

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"

namespace wordwarp::python {

void bind_tagger(nb::module_& module) {
  nb::class_<TaggerOptions>(module, "TaggerOptions")
      .def(nb::init<>())
      .def("options", options_of<TaggerOptions>(declare_tagger_training), nb::keep_alive<0, 1>());
  module.def("train_tagger", [](const std::vector<Path>& treebanks, const Path& output,
                                const TaggerOptions& options, unsigned threads) {
    Runner(threads).run([&](const Context& context) {
      OutputFile file(output, to_strings(treebanks));
      Tagger::train(to_strings(treebanks), options, context).save(file);
      file.commit();
    });
  });
  module.def("install_tagger", [](const std::string& language, const std::vector<Path>& treebanks,
                                  const TaggerOptions& options, unsigned threads) {
    return Runner(threads).run([&](const Context& context) {
      return Path(Tagger::install(language, to_strings(treebanks), options, context));
    });
  });
}

}  // namespace wordwarp::python
