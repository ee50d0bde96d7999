#include <nanobind/stl/map.h>

#include "bindings/arrays.hpp"
#include "bindings/runner.hpp"
#include "bindings/tokens.hpp"
#include "io/container_writer.hpp"
#include "train/checkpoint/checkpoint_file.hpp"

namespace wordwarp::python {
namespace {

using Bytes = Given<const std::uint8_t, 1>;

constexpr io::FileKind kSavedObject{5, 2, "an object that Python saved", "save it again"};

Bytes section_of(const io::Container& file, nb::handle owner, std::string_view name) {
  const std::string_view bytes = file.section(name);
  return {reinterpret_cast<const std::uint8_t*>(bytes.empty() ? "" : bytes.data()),
          {bytes.size()},
          owner};
}

io::Container open_object(const Path& path, bool verifies) {
  return Runner().run([&](const Context& context) {
    io::Container file(path, kSavedObject);
    if (verifies) file.verify(context);
    return file;
  });
}

/// Writes the sections to one file, after those of the checkpoint if there is one.
void save_sections(const Path& path, const std::map<std::string, Bytes>& sections,
                   const std::optional<Checkpoint>& checkpoint) {
  training::CheckpointFile::NamedSections named;
  for (const auto& [name, bytes] : sections)
    named.emplace_back(name,
                       std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  Runner().run([&](const Context&) {
    OutputFile file(path);
    if (checkpoint) {
      checkpoint->file().save(file, {}, named);
    } else {
      io::ContainerWriter writer(file, kSavedObject);
      for (const auto& [name, bytes] : named) {
        writer.begin_section(name);
        writer.add_section(bytes);
      }
      writer.finish();
    }
    file.commit();
  });
}

Checkpoint open_checkpoint(const Path& path) {
  return Runner().run([&](const Context& context) { return Checkpoint::open(path, context); });
}

}  // namespace

void bind_sections(nb::module_& module) {
  nb::class_<io::Container>(module, "SavedObject")
      .def_static("open", open_object)
      .def("section", [](const io::Container& file, std::string_view name) {
        return section_of(file, nb::find(&file), name);
      });
  nb::class_<Checkpoint>(module, "Checkpoint")
      .def_static("open", open_checkpoint)
      .def("section",
           [](const Checkpoint& model, std::string_view name) {
             return section_of(model.file().container(), nb::find(&model), name);
           })
      .def("words",
           [](const Checkpoint& model) {
             const base::WordList& words = model.file().vocabulary()->words;
             return to_keys(words, words.size());
           })
      .def("notes", &Checkpoint::notes)
      .def("corpus_options", &Checkpoint::corpus_options)
      .def("train_options", &Checkpoint::train_options);
  module.def("save_sections", save_sections, nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<OutputFile>(module, "OutputFile")
      .def("__init__", [](OutputFile* file, const Path& path) { std::construct_at(file, path); })
      .def("write", [](OutputFile& file,
                       const nb::bytes& bytes) { file.write({bytes.c_str(), bytes.size()}); })
      .def("commit", &OutputFile::commit);
}

}  // namespace wordwarp::python
