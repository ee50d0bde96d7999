#include "common/flag_groups.hpp"

#include <algorithm>
#include <limits>

namespace wordwarp::cli {
namespace {

void parse_devices(const std::string& typed, Placement& placement) {
  placement.all_devices = typed == "all";
  for (std::size_t at = 0; !placement.all_devices && at <= typed.size();) {
    const std::size_t comma = std::min(typed.find(',', at), typed.size());
    placement.devices.push_back(static_cast<int>(
        Flags::parse_integer("each of --devices, unless it is \"all\",",
                             typed.substr(at, comma - at), 0, std::numeric_limits<short>::max())));
    at = typed.find_first_not_of(' ', comma + 1);
    if (at == std::string::npos) at = comma + 1;
  }
}

}  // namespace

Names<Tokenization> tokenization_names() {
  return {{"whitespace", Tokenization::kWhitespace},
          {"words", Tokenization::kWords},
          {"words+punct", Tokenization::kWordsAndPunctuation}};
}

Names<Backend> backend_names() {
  return {{"auto", Backend::kAuto}, {"cpu", Backend::kCpu}, {"cuda", Backend::kCuda}};
}

void declare_text_flags(Flags& flags, TextOptions& options) {
  flags.section("Reading text");
  Names<Tokenization> names = tokenization_names();
  std::ranges::partition(names,
                         [&](const auto& name) { return name.second == options.tokenization; });
  flags.choice("--tokenize", options.tokenization, names,
               "Cut at spaces, or by Unicode's word rules");
  flags.toggle("--lowercase", options.lowercase, "Write every word in lower case");
  flags.choice("--hyphens", options.keep_hyphens, {{"split", false}, {"keep", true}},
               "Whether \"disse-lhe\" is two words or one");
  flags.choice("--digits", options.zero_digits, {{"keep", false}, {"zero", true}},
               "Whether 1984 becomes 0000");
  flags.choice("--sentences", options.sentences,
               {{"line", SentenceUnit::kLine}, {"paragraph", SentenceUnit::kParagraph}},
               "Whether a line end or a blank line ends a sentence");
  flags.text("--encoding", "NAME", options.encoding,
             "Such as koi8-r [UTF-8, UTF-16 or Windows-1252, detected]");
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
