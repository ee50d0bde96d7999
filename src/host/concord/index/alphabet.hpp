#pragma once

#include <memory>
#include <string>
#include <vector>

#include "concord/index/index_data.hpp"

namespace wordwarp::concord {

/// The place of each of an index's types in a locale's collation, from 0. Copies share the table.
class Alphabet {
 public:
  /// An empty locale is ICU's root.
  Alphabet(const IndexData& index, const std::string& locale, const Context& context);

  /// Names this numbering of the index's words, so that caches can tell it from others.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Whether every type's place is its own number.
  [[nodiscard]] bool is_stored_order() const { return ranks_->empty(); }
  [[nodiscard]] std::uint32_t rank_of_type(std::uint32_t type) const {
    return is_stored_order() ? type : (*ranks_)[type];
  }
  [[nodiscard]] std::uint32_t rank_of_form(std::uint32_t form) const {
    return rank_of_type(index_->type_of(form));
  }
  [[nodiscard]] std::vector<std::uint32_t> ranks_of_forms() const;

 private:
  const IndexData* index_;
  std::string name_;
  std::shared_ptr<const std::vector<std::uint32_t>> ranks_;
};

}  // namespace wordwarp::concord
