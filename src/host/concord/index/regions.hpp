#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "concord/index/index_data.hpp"

namespace wordwarp::concord {

/// The attributes of some regions. Each region has a run of pairs of an attribute and a value.
class AttributeTable {
 public:
  AttributeTable(const io::Container& file, const std::string& prefix);

  /// Empty if the region has none.
  [[nodiscard]] std::string_view value(std::uint64_t region, std::uint64_t attribute) const;
  void for_each_value(std::uint64_t region,
                      const std::function<void(std::uint64_t, std::string_view)>& visit) const;

 private:
  [[nodiscard]] base::Stretch pairs_of(std::uint64_t region) const;

  Column starts_;
  Column attributes_;
  Column values_;
  StoredList texts_;
  /// Version 1 stored the starts in bytes, and not in pairs.
  std::uint64_t start_unit_ = 1;
};

/// One stretch of the corpus that has a name, such as a paragraph, a turn or a document.
struct Region {
  base::Stretch tokens;
  std::uint64_t number;
  const AttributeTable* attributes;

  [[nodiscard]] std::string_view value(std::uint64_t attribute) const {
    return attributes->value(number, attribute);
  }
};

/// All the regions of one name.
class Regions {
 public:
  static Regions documents(const IndexData& index);
  /// Finds only regions that the files marked out. For all sentences, use `starts_sentence`.
  static std::optional<Regions> find(const IndexData& index, std::string_view name);

  [[nodiscard]] std::span<const std::string> attributes() const { return attributes_; }
  /// Prefers an exact match, and else ignores letter case.
  [[nodiscard]] std::optional<std::size_t> find_attribute(std::string_view name) const;
  [[nodiscard]] std::uint64_t size() const;
  /// Visits the outermost regions in order, then those just inside them, and so on.
  void for_each(const std::function<void(const Region&)>& visit, const Context& context) const;

 private:
  struct Depth {
    Column begins;
    Column ends;
    AttributeTable attributes;
  };

  Regions(const IndexData& index, std::span<const std::string> attributes)
      : index_(&index), attributes_(attributes) {}

  const IndexData* index_;
  std::span<const std::string> attributes_;
  std::vector<Depth> depths_;
};

}  // namespace wordwarp::concord
