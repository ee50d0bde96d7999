#include "wordwarp/index.hpp"

#include <sys/stat.h>

#include <bit>

#include "base/bytes.hpp"
#include "concord/index/index_data.hpp"
#include "concord/index/regions.hpp"
#include "concord/index/typed_values.hpp"
#include "concord/resident/residence.hpp"
#include "text/option_names.hpp"

namespace wordwarp {
namespace {

RegionInfo describe(const std::string& name, const concord::Regions& regions,
                    const Context& context) {
  std::vector<concord::TypedValues> values(regions.attributes().size());
  const auto add = [&](std::uint64_t attribute, std::string_view value) {
    if (attribute < values.size()) values[attribute].add(value);
  };
  regions.for_each(
      [&](const concord::Region& region) { region.attributes->for_each_value(region.number, add); },
      context);
  RegionInfo info{name, regions.size()};
  for (std::size_t i = 0; i < values.size(); ++i)
    info.attributes.push_back({regions.attributes()[i], values[i].type()});
  return info;
}

std::uint64_t count_sentences(const concord::IndexData& index) {
  std::uint64_t edges = 0;
  for (const std::uint64_t bits : base::values_in<std::uint64_t>(index.file().section("sentences")))
    edges += std::popcount(bits);
  return edges - 1;
}

}  // namespace

Index Index::open(const std::string& path) {
  return Index(std::make_shared<concord::IndexData>(path));
}

bool Index::is_index(const std::string& path) { return io::is_container(path); }

void Index::verify(const Context& context) const { data_->file().verify(context); }

std::uint64_t Index::tokens() const { return data_->tokens(); }
std::uint64_t Index::vocabulary_size() const { return data_->types(); }
std::uint64_t Index::documents() const { return data_->documents(); }
std::uint64_t Index::file_bytes() const { return data_->file().size(); }
const std::string& Index::tagger_source() const { return data_->schema().tagger_source; }
TextOptions Index::text_options() const { return data_->text_options(); }
std::uint64_t Index::segments() const { return data_->file().volumes(); }
std::vector<std::string> Index::layer_names() const { return data_->schema().layers; }
std::vector<std::string> Index::fields() const { return data_->field_names(); }

void Index::upload(const Placement& placement, std::optional<std::uint64_t> gpu_memory_bytes,
                   const Context& context) const {
  data_->residence().upload({placement, gpu_memory_bytes}, context);
}

void Index::release_gpus() const { data_->residence().release(); }
std::uint64_t Index::gpu_bytes() const { return data_->residence().gpu_bytes(); }

bool Index::is_same_file_as(const Index& other) const {
  // An open file keeps its inode, and an index only ever grows, so these settle its contents.
  struct stat own{};
  struct stat theirs{};
  return fstat(data_->file().descriptor().get(), &own) == 0 &&
         fstat(other.data_->file().descriptor().get(), &theirs) == 0 &&
         own.st_dev == theirs.st_dev && own.st_ino == theirs.st_ino &&
         file_bytes() == other.file_bytes();
}

std::vector<Layer> Index::layers() const {
  std::vector<Layer> layers;
  for (const auto& [name, layer] : text::layer_names()) {
    if (data_->has_layer(name)) layers.push_back(layer);
  }
  return layers;
}

std::vector<RegionInfo> Index::regions(const Context& context) const {
  std::vector<RegionInfo> all{describe("doc", concord::Regions::documents(*data_), context),
                              {"s", count_sentences(*data_)}};
  for (const concord::RegionSchema& each : data_->schema().regions) {
    const std::optional<concord::Regions> regions = concord::Regions::find(*data_, each.name);
    if (!regions) continue;
    RegionInfo info = describe(each.name, *regions, context);
    if (each.name == "s") {
      all[1].attributes = std::move(info.attributes);
    } else {
      all.push_back(std::move(info));
    }
  }
  return all;
}

}  // namespace wordwarp
