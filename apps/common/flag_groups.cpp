#include "common/flag_groups.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <set>

#include "text/option_names.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

void parse_devices(const std::string& typed, Placement& placement) {
  placement.all_devices = typed == "all";
  placement.devices.clear();
  if (placement.all_devices) return;
  for (const std::uint64_t id :
       Flags::parse_integers("each of --devices, unless it is \"all\",", typed, 0,
                             std::numeric_limits<short>::max())) {
    placement.devices.push_back(static_cast<int>(id));
  }
}

template <typename Value>
Names<Value> default_first(Names<Value> names, Value value) {
  std::ranges::partition(names, [&](const auto& name) { return name.second == value; });
  return names;
}

}  // namespace

Names<Backend> backend_names() {
  return {{"auto", Backend::kAuto}, {"cpu", Backend::kCpu}, {"cuda", Backend::kCuda}};
}

void refuse_shared_outputs(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (path.empty() || path == "/dev/null") continue;
    std::error_code error;
    const fs::path file =
        path == "-" ? fs::path(path) : fs::weakly_canonical(fs::absolute(path), error);
    if (error || seen.insert(file).second) continue;
    throw UsageError("two outputs go to " + (path == "-" ? "standard output" : path) +
                     "; give each a file of its own");
  }
}

void declare_text_flags(Flags& flags, TextOptions& options) {
  flags.section("Reading text");
  flags.choice("--tokenize", options.tokenization,
               default_first(text::tokenization_names(), options.tokenization),
               "Cut at spaces, or by Unicode's word rules");
  flags.toggle("--lowercase", options.lowercase, "Write every word in lower case");
  flags.choice("--hyphens", options.keep_hyphens, text::hyphen_names(),
               "Whether \"disse-lhe\" is two words or one");
  flags.choice("--digits", options.zero_digits, text::digit_names(), "Whether 1984 becomes 0000");
  flags.choice("--sentences", options.sentences,
               default_first(text::sentence_names(), options.sentences),
               "Whether a line end or a blank line ends a sentence");
  flags.text("--encoding", "NAME", options.encoding,
             "Such as koi8-r [UTF-8, UTF-16 or Windows-1252, detected]");
}

void declare_corpus_flags(Flags& flags, TextOptions& options) {
  declare_text_flags(flags, options);
  flags.choice("--input-format", options.format, text::input_format_names(),
               "auto goes by each file's name and first lines");
  flags.text("--text-column", "NAME", options.text_column,
             "The CSV column or JSON field that holds the text [found]");
  flags.text("--vrt-columns", "NAME,...", options.vertical_columns,
             "Of vertical text, such as word,pos,lemma [found]");
  flags.text("--document-tag", "NAME", options.document_tag,
             "The element that is a document [TEI, text or doc]");
}

void declare_layer_flag(Flags& flags, Layer& layer, const std::string& help) {
  flags.choice("--layer", layer, text::layer_names(), help);
}

void declare_device_flags(Flags& flags, Placement& placement) {
  flags.section("Hardware");
  flags.choice("--backend", placement.backend, backend_names(),
               "auto takes a GPU if one is named or the job is large");
  flags.custom(
      "--devices", "0,1|all", [&](const std::string& typed) { parse_devices(typed, placement); },
      "The GPUs to use");
}

}  // namespace wordwarp::cli
