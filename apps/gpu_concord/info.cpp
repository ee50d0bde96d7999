#include <fmt/format.h>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

std::string name_of_type(FieldType type) {
  return name_of<FieldType>({{"text", FieldType::kText},
                             {"number", FieldType::kNumber},
                             {"date", FieldType::kDate},
                             {"ambiguous", FieldType::kAmbiguous}},
                            type);
}

/// Returns the name by which --where knows the field.
std::string filter_name(const RegionInfo& region, const FieldInfo& field, bool is_document) {
  return is_document ? field.name : region.name + "_" + field.name;
}

std::string as_json(const Index& index, const std::vector<RegionInfo>& regions) {
  Json info{{"tokens", index.tokens()},         {"documents", index.documents()},
            {"layers", index.layer_names()},    {"regions", Json::object()},
            {"region_counts", Json::object()},  {"fields", Json::object()},
            {"types", index.vocabulary_size()}, {"segments", index.segments()},
            {"bytes", index.file_bytes()}};
  info["tagger"] = index.tagger_source().empty() ? Json() : Json(index.tagger_source());
  for (const RegionInfo& region : regions) {
    if (!info["regions"].contains(region.name)) {
      info["regions"][region.name] = Json::array();
      info["region_counts"][region.name] = region.count;
    }
    for (const FieldInfo& field : region.attributes) {
      info["regions"][region.name].push_back(field.name);
      info["fields"][filter_name(region, field, &region == regions.data())] =
          name_of_type(field.type);
    }
  }
  return to_text(info);
}

std::string as_text(const Index& index, const std::vector<RegionInfo>& regions) {
  std::string text =
      fmt::format("{}, {}, {}; {} in {}\n\nlayers: {}\n\nregions, and their fields for --where:\n",
                  count_of(index.tokens(), "token"), count_of(index.vocabulary_size(), "word"),
                  count_of(index.documents(), "document"), format_bytes(index.file_bytes()),
                  count_of(index.segments(), "segment"),
                  printable(fmt::to_string(fmt::join(index.layer_names(), ", "))));
  for (const RegionInfo& region : regions) {
    text += fmt::format("  {:<28} {:>11}\n", printable(region.name), format_count(region.count));
    for (const FieldInfo& field : region.attributes) {
      text += fmt::format("    {:<26} {:>11}\n",
                          printable(filter_name(region, field, &region == regions.data())),
                          name_of_type(field.type));
    }
  }
  if (!index.tagger_source().empty())
    text += "\n" + describe_tagging(printable(index.tagger_source())) + "\n";
  return text;
}

class Info final : public Command {
 public:
  void declare(Options& flags) override {
    flags.choice("--format", is_json_, {{"text", false}, {"json", true}}, "For people or programs");
    source_.declare(flags);
  }

  void run(const Context& context) override {
    source_.complete(context);
    const Index index = source_.open(context);
    print((is_json_ ? as_json : as_text)(index, index.regions(context)));
  }

 private:
  Source source_;
  bool is_json_ = false;
};

}  // namespace

CommandEntry info_command() {
  return {"info", "Show a corpus's size, layers, regions and fields",
          "  gpu_concord info --corpus debates.vrt\n"
          "  gpu_concord info --index novels.index --format json\n",
          make_command<Info>};
}

}  // namespace wordwarp::cli
