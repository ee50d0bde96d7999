#include "concord/indexing/upgrade.hpp"

#include "concord/index/regions.hpp"
#include "concord/indexing/attribute_rows.hpp"
#include "concord/indexing/segment_writer.hpp"

namespace wordwarp::concord {
namespace {

void copy_column(const io::Container& old, const std::string& name, SegmentWriter& out) {
  const Column column(old, name);
  out.write_column(name, 0, column.size(), [&](std::uint64_t i) { return column[i]; });
}

/// Today's layers have the empty value at 0, so every old value moves up by one.
void copy_layer(const io::Container& old, const std::string& prefix, SegmentWriter& out) {
  const Column ids(old, prefix + "ids");
  const StoredList values(old, prefix + "values");
  out.write_column(prefix + "ids", 0, ids.size(), [&](std::uint64_t i) { return ids[i] + 1; });
  out.write_column(prefix + "values.starts", 0, values.size() + 2,
                   [&](std::uint64_t i) { return i == 0 ? 0 : values.starts()[i - 1]; });
  out.write_bytes(prefix + "values.text", 0, values.all());
}

void copy_fields(const IndexData& old, SegmentWriter& out) {
  const AttributeTable table(old.file(), "fields.");
  AttributeRows rows;
  for (std::uint64_t number = 0; number < old.documents(); ++number) {
    text::Metadata fields;
    table.for_each_value(number, [&](std::uint64_t field, std::string_view value) {
      if (field >= old.schema().fields.size()) old.file().throw_damaged("its metadata");
      fields.emplace_back(old.schema().fields[field], value);
    });
    rows.add_row(fields);
  }
  rows.write("fields.", out.schema.fields, out);
}

}  // namespace

void write_upgraded(const IndexData& old, SentenceUnit sentences, OutputFile& file) {
  const io::Container& from = old.file();
  io::ContainerWriter writer(file, kIndexKind);
  SegmentWriter out(writer, nullptr);
  out.schema = old.schema();
  out.schema.sentences = sentences;
  for (const char* name :
       {"tokens", "forms", "forms.text", "forms.types", "documents", "sentences"})
    out.write_bytes(name, 0, from.section(name));
  for (const std::string list : {"types", "names", "preambles", "postings"}) {
    copy_column(from, list + ".starts", out);
    out.write_bytes(list + ".text", 0, from.section(list + ".text"));
  }
  copy_column(from, "types.slots", out);
  out.write_column("blocks", 0, old.blocks() + 1, [&](std::uint64_t block) {
    return block < old.blocks() ? old.tokens_of_block(block).begin : old.tokens();
  });
  for (const std::string& layer : old.schema().layers) copy_layer(from, layer_prefix(layer), out);
  if (old.schema().has_contractions) copy_layer(from, std::string(kContractionsPrefix), out);
  copy_fields(old, out);
  out.finish();
}

}  // namespace wordwarp::concord
