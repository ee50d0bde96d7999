#include "concord/indexing/attribute_rows.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/bytes.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {

void AttributeRows::add_row(const text::Metadata& attributes) {
  set(attributes);
  finish_row();
}

void AttributeRows::set(const text::Metadata& attributes) {
  for (const auto& [name, value] : attributes) {
    if (name.empty() || value.empty()) continue;
    const std::uint32_t written = written_names_.intern(name);
    if (written == attributes_.size()) attributes_.push_back(names_.intern(text::to_name(name)));
    set(Pair{attributes_[written],
             values_.intern(text::is_ascii(value) ? value : text::to_nfc(value))});
  }
}

void AttributeRows::set(Pair pair) {
  places_.resize(names_.size());
  std::uint32_t& place = places_[pair.attribute];
  if (place >= row_.size() || row_[place].attribute != pair.attribute) {
    place = static_cast<std::uint32_t>(row_.size());
    row_.emplace_back();
  }
  row_[place] = pair;
}

void AttributeRows::finish_row() {
  starts_.push_back(starts_.back() + row_.size());
  if (row_.empty()) return;
  if (!pairs_) pairs_ = std::make_unique<io::Spool>(memory_bytes_, folder_);
  pairs_->append(base::bytes_of(row_));
  row_.clear();
}

std::vector<AttributeRows::Pair> AttributeRows::read(const io::Spool* pairs, base::Stretch places) {
  std::vector<Pair> own(places.size());
  if (!own.empty())
    pairs->read(places.begin * sizeof(Pair),
                {reinterpret_cast<char*>(own.data()), own.size() * sizeof(Pair)});
  return own;
}

std::vector<std::string_view> AttributeRows::values_of(const std::string& name) const {
  const std::optional<std::uint32_t> attribute = names_.find(text::to_name(name));
  std::vector<std::string_view> values(attribute ? starts_.size() - 1 : 0);
  for (std::size_t row = 0; row < values.size(); ++row) {
    for (const Pair pair : read(pairs_.get(), {starts_[row], starts_[row + 1]})) {
      if (pair.attribute == attribute) values[row] = values_.words()[pair.value];
    }
  }
  return values;
}

void AttributeRows::extend(const std::function<text::Metadata(std::size_t)>& more) {
  const std::unique_ptr<io::Spool> pairs = std::move(pairs_);
  const std::vector<std::uint64_t> starts = std::exchange(starts_, {0});
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (const Pair pair : read(pairs.get(), {starts[row], starts[row + 1]})) set(pair);
    add_row(more(row));
  }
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
  constexpr std::uint64_t kPairsAtOnce = 1 << 16;
  const std::uint64_t count = starts_.back();
  std::vector<Pair> some;
  // `write_column` reads its values in order, perhaps several times, so one buffer is enough.
  const auto pair_at = [&](std::uint64_t i) {
    if (i % kPairsAtOnce == 0) some = read(pairs_.get(), {i, std::min(count, i + kPairsAtOnce)});
    return some[i % kPairsAtOnce];
  };
  out.write_column(prefix + "attributes", at, count,
                   [&](std::uint64_t i) { return numbers[pair_at(i).attribute]; });
  out.write_column(prefix + "ids", at, count,
                   [&](std::uint64_t i) { return first_value + pair_at(i).value; });
}

}  // namespace wordwarp::concord
