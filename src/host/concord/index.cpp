#include "wordwarp/index.hpp"

#include "concord/build_index.hpp"
#include "concord/index_data.hpp"

namespace wordwarp {

void Index::build(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                  const Context& context) {
  concord::build_index(paths, file, options, context);
}

Index Index::open(const std::string& path) {
  return Index(std::make_shared<concord::IndexData>(path));
}

bool Index::is_index(const std::string& path) { return io::is_container(path); }

void Index::verify(const Context& context) const { data_->file().verify(context); }

std::uint64_t Index::tokens() const { return data_->tokens(); }
std::uint64_t Index::vocabulary_size() const { return data_->types(); }
std::uint64_t Index::documents() const { return data_->documents(); }
std::uint64_t Index::file_bytes() const { return data_->file().size(); }
TextOptions Index::text_options() const { return data_->text_options(); }
std::vector<Layer> Index::layers() const { return data_->layers(); }
std::vector<std::string> Index::fields() const { return data_->field_names(); }

}  // namespace wordwarp
