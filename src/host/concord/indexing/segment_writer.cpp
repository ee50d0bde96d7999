#include "concord/indexing/segment_writer.hpp"

#include <array>

namespace wordwarp::concord {

io::ContainerWriter& SegmentWriter::continue_section(const std::string& name) {
  out_->begin_section(name, old_bytes(name), flags_);
  return *out_;
}

void SegmentWriter::write_bytes(const std::string& name, std::uint64_t at, std::string_view bytes) {
  out_->begin_section(name, at, flags_);
  out_->add_section(bytes);
}

void SegmentWriter::write_offsets(const std::string& name, std::span<const std::uint64_t> offsets,
                                  std::uint64_t shift) {
  write_column(name, old_items(name), offsets.size(),
               [=](std::uint64_t i) { return offsets[i] + shift; });
}

std::uint64_t SegmentWriter::write_list(const std::string& name, const base::WordList& list) {
  write_offsets(name + ".starts", list.offsets(), old_bytes(name + ".text"));
  continue_section(name + ".text").add_section(list.text());
  return old_items(name + ".starts");
}

void SegmentWriter::write_layer(const std::string& prefix, const base::WordList& values,
                                std::uint64_t at, std::span<const std::uint32_t> ids) {
  const std::uint64_t first = write_list(prefix + "values", values);
  write_column(prefix + "ids", at, ids.size(), [=](std::uint64_t i) { return first + ids[i]; });
}

/// The layers of a treebank come first, in its order.
void SegmentWriter::add_layer_name(std::string_view name) {
  static constexpr std::array<std::string_view, 7> kOrder{"word",  "lemma", "pos",   "xpos",
                                                          "feats", "head",  "deprel"};
  if (std::ranges::count(schema.layers, name) == 0) schema.layers.emplace_back(name);
  std::ranges::stable_sort(schema.layers, {},
                           [](std::string_view each) { return std::ranges::find(kOrder, each); });
}

void SegmentWriter::finish() {
  compress(false);
  write_bytes("schema", 0, schema.to_json());
  out_->finish();
}

}  // namespace wordwarp::concord
