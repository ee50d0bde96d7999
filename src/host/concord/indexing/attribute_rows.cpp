#include "concord/indexing/attribute_rows.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "text/unicode.hpp"

namespace wordwarp::concord {

void AttributeRows::add_row(const text::Metadata& attributes) {
  set(attributes);
  starts_.push_back(pairs_.size());
}

void AttributeRows::set(const text::Metadata& attributes) {
  for (const auto& [name, value] : attributes) {
    if (name.empty() || value.empty()) continue;
    const Pair pair{names_.intern(text::to_name(name)),
                    values_.intern(text::is_ascii(value) ? value : text::to_nfc(value))};
    const auto own = std::span(pairs_).subspan(starts_.back());
    if (const auto old = std::ranges::find(own, pair.attribute, &Pair::attribute);
        old != own.end()) {
      *old = pair;
    } else {
      pairs_.push_back(pair);
    }
  }
}

std::vector<bool> AttributeRows::apply(const text::MetadataTable& table,
                                       const base::WordList& names) {
  const std::vector<Pair> pairs = std::exchange(pairs_, {});
  const std::vector<std::uint64_t> starts = std::exchange(starts_, {0});
  std::vector<bool> used(table.rows());
  for (std::size_t document = 0; document < names.size(); ++document) {
    for (std::size_t at = starts[document]; at < starts[document + 1]; ++at)
      pairs_.push_back(pairs[at]);
    for (const std::size_t row : table.rows_for(names[document])) {
      set(table.row(row));
      used[row] = true;
    }
    starts_.push_back(pairs_.size());
  }
  return used;
}

void AttributeRows::write(const std::string& prefix, std::vector<std::string>& known,
                          SegmentWriter& out) const {
  base::WordTable all;
  for (const std::string& name : known) all.intern(name);
  std::vector<std::uint32_t> numbers(names_.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = all.intern(names_.words()[i]);
    if (numbers[i] == known.size()) known.emplace_back(names_.words()[i]);
  }
  const std::uint64_t at = out.old_entries(prefix + "attributes");
  const std::uint64_t first_value = out.write_list(prefix + "values", values_.words());
  out.write_offsets(prefix + "starts", starts_, at);
  out.write_column(prefix + "attributes", at, pairs_.size(),
                   [&](std::uint64_t i) { return numbers[pairs_[i].attribute]; });
  out.write_column(prefix + "ids", at, pairs_.size(),
                   [&](std::uint64_t i) { return first_value + pairs_[i].value; });
}

}  // namespace wordwarp::concord
