#include "bindings/bindings.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::python {

/// Values are named as the programs' flags spell them.
void bind_options(nb::module_& module) {
  nb::enum_<Tokenization>(module, "Tokenization")
      .value("whitespace", Tokenization::kWhitespace)
      .value("words", Tokenization::kWords)
      .value("words_punct", Tokenization::kWordsAndPunctuation);
  nb::enum_<SentenceUnit>(module, "SentenceUnit")
      .value("line", SentenceUnit::kLine)
      .value("paragraph", SentenceUnit::kParagraph);
  nb::enum_<InputFormat>(module, "InputFormat")
      .value("auto", InputFormat::kAuto)
      .value("text", InputFormat::kText)
      .value("html", InputFormat::kHtml)
      .value("xml", InputFormat::kXml)
      .value("docx", InputFormat::kDocx)
      .value("jsonl", InputFormat::kJsonLines)
      .value("csv", InputFormat::kCsv)
      .value("conllu", InputFormat::kConllu)
      .value("vrt", InputFormat::kVertical)
      .value("tagged", InputFormat::kTagged);
  nb::enum_<Layer>(module, "Layer")
      .value("word", Layer::kWord)
      .value("lemma", Layer::kLemma)
      .value("pos", Layer::kPos);
  nb::enum_<Backend>(module, "Backend")
      .value("auto", Backend::kAuto)
      .value("cpu", Backend::kCpu)
      .value("cuda", Backend::kCuda);
  nb::class_<TextOptions>(module, "TextOptions")
      .def(nb::init<>())
      .def_rw("tokenization", &TextOptions::tokenization)
      .def_rw("lowercase", &TextOptions::lowercase)
      .def_rw("keep_hyphens", &TextOptions::keep_hyphens)
      .def_rw("zero_digits", &TextOptions::zero_digits)
      .def_rw("sentences", &TextOptions::sentences)
      .def_rw("encoding", &TextOptions::encoding)
      .def_rw("format", &TextOptions::format)
      .def_rw("text_column", &TextOptions::text_column)
      .def_rw("vertical_columns", &TextOptions::vertical_columns)
      .def_rw("document_tag", &TextOptions::document_tag);
  nb::class_<Placement>(module, "Placement")
      .def(nb::init<>())
      .def_rw("backend", &Placement::backend)
      .def_rw("devices", &Placement::devices)
      .def_rw("all_devices", &Placement::all_devices);
}

}  // namespace wordwarp::python
