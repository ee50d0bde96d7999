#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "concord/index/regions.hpp"
#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

using ValueTest = std::function<bool(std::string_view)>;

/// `kMatches` stands for equality here.
bool holds(Comparison::Relation wanted, std::partial_ordering order);

/// Something that a filter can ask of: a document's name, one of its fields, or an attribute of
/// some other region, which is written REGION_ATTRIBUTE.
class Field {
 public:
  /// Finds the field that the comparison names, and throws if there is none.
  static Field find(const IndexData& index, const Comparison& comparison, const QueryText& source,
                    const Context& context);
  /// The same for a name that an option gave.
  static Field named(const IndexData& index, const std::string& name, std::string_view flag,
                     const Context& context);
  Field(const IndexData& index, Regions regions, std::optional<std::size_t> attribute)
      : index_(&index), regions_(std::move(regions)), attribute_(attribute) {}

  [[nodiscard]] const Regions& regions() const { return regions_; }
  /// Empty if the region has none.
  [[nodiscard]] std::string_view value(const Region& region) const {
    return attribute_ ? region.value(*attribute_) : index_->name({region.number});
  }

  /// For < and >, values are compared as numbers or as dates, whichever the field's values show
  /// them to be.
  [[nodiscard]] ValueTest test_for(const Comparison& comparison, const QueryText& source,
                                   const Context& context) const;

 private:
  const IndexData* index_;
  Regions regions_;
  /// With no attribute, the field is the document's name.
  std::optional<std::size_t> attribute_;
};

/// A clause for messages, such as "the fields are document, year, u_who".
std::string describe_fields(const IndexData& index);

}  // namespace wordwarp::concord
