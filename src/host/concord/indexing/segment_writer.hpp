#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/word_list.hpp"
#include "concord/index/index_data.hpp"
#include "io/container_writer.hpp"

namespace wordwarp::concord {

/// Writes the sections of one segment, each after what the index has of it already.
class SegmentWriter {
 public:
  /// `old` is null for the first segment.
  SegmentWriter(io::ContainerWriter& out, const IndexData* old)
      : schema(old != nullptr ? old->schema() : Schema()), out_(&out), old_(old) {}

  [[nodiscard]] const IndexData* old() const { return old_; }
  [[nodiscard]] std::uint64_t first_token() const { return old_ != nullptr ? old_->tokens() : 0; }
  [[nodiscard]] std::uint32_t first_form() const { return old_ != nullptr ? old_->forms() : 0; }
  [[nodiscard]] std::uint64_t old_bytes(const std::string& section) const {
    return old_ != nullptr ? old_->file().size_of(section) : 0;
  }
  [[nodiscard]] std::uint64_t old_entries(const std::string& column) const {
    return old_bytes(column + ".0");
  }
  /// Of a list, or of any column of offsets, whose last entry starts no item.
  [[nodiscard]] std::uint64_t old_items(const std::string& column) const {
    return std::max<std::uint64_t>(old_entries(column), 1) - 1;
  }

  /// From now on small sections are compressed, which costs only the searches that use them.
  void compress(bool is_wanted) { flags_ = is_wanted ? io::ExtentEntry::kIsDeflated : 0; }

  /// The caller appends the bytes, and ends the section.
  io::ContainerWriter& continue_section(const std::string& name);
  void write_bytes(const std::string& name, std::uint64_t at, std::string_view bytes);

  /// `value_at(i)` becomes the entry `at + i`.
  template <typename ValueAt>
  void write_column(const std::string& name, std::uint64_t at, std::uint64_t count,
                    const ValueAt& value_at) {
    std::uint64_t bits = 1;
    for (std::uint64_t i = 0; i < count; ++i) bits |= value_at(i);
    std::string bytes;
    for (unsigned shift = 0; count > 0 && shift < 64 && bits >> shift != 0; shift += 8) {
      out_->begin_section(name + "." + std::to_string(shift / 8), at, flags_);
      for (std::uint64_t first = 0; first < count; first += bytes.size()) {
        bytes.resize(std::min<std::uint64_t>(count - first, 256 << 10));
        char* const plane = bytes.data();
        for (std::size_t i = 0, size = bytes.size(); i < size; ++i)
          plane[i] = static_cast<char>(std::uint64_t{value_at(first + i)} >> shift);
        out_->append(bytes);
      }
      out_->end_section();
    }
  }
  /// They start with 0, and `shift` is added to each.
  void write_offsets(const std::string& name, std::span<const std::uint64_t> offsets,
                     std::uint64_t shift);
  /// Returns the number that its first item gets.
  std::uint64_t write_list(const std::string& name, const base::WordList& list);
  /// The first value must be the empty one, which entries that are never written then have.
  void write_layer(const std::string& prefix, const base::WordList& values, std::uint64_t at,
                   std::span<const std::uint32_t> ids);
  void add_layer_name(std::string_view name);

  void finish();

  Schema schema;

 private:
  io::ContainerWriter* out_;
  const IndexData* old_;
  std::uint16_t flags_ = 0;
};

}  // namespace wordwarp::concord
