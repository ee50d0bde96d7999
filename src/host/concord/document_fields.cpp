#include "concord/document_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {

void write_list(const base::WordList& list, io::ContainerWriter& out) {
  out.add_section(base::bytes_of(list.offsets()));
  out.add_section(list.text());
}

void DocumentFields::add_document(const text::Metadata& metadata) {
  set(metadata);
  finish_document();
}

void DocumentFields::set(const text::Metadata& metadata) {
  for (const auto& [field, value] : metadata) {
    if (field.empty() || value.empty()) continue;
    // A query must be able to name it.
    std::string name = text::to_nfc(field);
    std::ranges::replace_if(
        name, [](char byte) { return text::is_ascii(byte) && !is_name_byte(byte); }, '_');
    const FieldEntry entry{fields_.intern(name), values_.intern(text::to_nfc(value))};
    const auto own = std::span(entries_).subspan(starts_.back() / sizeof(FieldEntry));
    if (const auto old = std::ranges::find(own, entry.field, &FieldEntry::field);
        old != own.end()) {
      *old = entry;
    } else {
      entries_.push_back(entry);
    }
  }
}

void DocumentFields::apply(const text::MetadataTable& table, const base::WordList& names,
                           const Context& context) {
  const std::vector<FieldEntry> entries = std::exchange(entries_, {});
  const std::vector<std::uint64_t> starts = std::exchange(starts_, {0});
  std::vector<bool> used(table.rows());
  for (std::size_t document = 0; document < names.size(); ++document) {
    for (std::size_t at = starts[document]; at < starts[document + 1]; at += sizeof(FieldEntry))
      entries_.push_back(entries[at / sizeof(FieldEntry)]);
    for (const std::size_t row : table.rows_for(names[document])) {
      set(table.row(row));
      used[row] = true;
    }
    finish_document();
  }
  if (const auto unused = std::ranges::count(used, false); unused > 0) {
    base::tell(context, Severity::kWarning,
               fmt::format("no document fits {} of {}; the column `file`, or else the first, must "
                           "hold a file's name or a record's id",
                           base::count_of(unused, "row"), table.name()));
  }
}

void DocumentFields::write(io::ContainerWriter& out) const {
  write_list(fields_.words(), out);
  write_list(values_.words(), out);
  out.add_section(base::bytes_of(starts_));
  out.add_section(base::bytes_of(entries_));
}

}  // namespace wordwarp::concord
