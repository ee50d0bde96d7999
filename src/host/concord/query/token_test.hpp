#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concord/index_data.hpp"

namespace wordwarp::concord {

/// A bit for each form.
using FormSet = std::vector<std::uint32_t>;
using TextTest = std::function<bool(std::string_view)>;

FormSet select_forms(const IndexData& index, const std::function<bool(std::uint32_t)>& wanted,
                     const Context& context);
/// These run the test once for each distinct value, or each type.
FormSet select_by_value(const IndexData& index, const AttributeView& attribute,
                        const TextTest& test, const Context& context);
FormSet select_by_type(const IndexData& index, const TextTest& test, const Context& context);

/// Which tokens one place of a query accepts.
class TokenTest {
 public:
  static TokenTest any(const IndexData& index) { return {index, Kind::kAny}; }
  /// A case-folded word, perhaps in just one spelling. It takes constant time.
  static TokenTest of_word(const IndexData& index, std::string_view folded,
                           std::optional<std::string> spelling = {});
  static TokenTest of_forms(const IndexData& index, FormSet forms);

  [[nodiscard]] bool accepts_any() const { return kind_ == Kind::kAny; }
  /// Unless it accepts any: the types of the forms that it accepts, in order.
  [[nodiscard]] std::span<const std::uint32_t> types() const { return types_; }
  /// Whether it accepts every form of those types.
  [[nodiscard]] bool is_decided_by_type() const { return is_decided_by_type_; }

  [[nodiscard]] bool matches(std::uint32_t form) const {
    if (kind_ == Kind::kForms) return ((forms_[form / 32] >> (form % 32)) & 1U) != 0;
    return kind_ == Kind::kAny || (!types_.empty() && index_->type_of(form) == types_[0] &&
                                   (is_decided_by_type_ || is_spelled_right(form)));
  }

 private:
  enum class Kind : std::uint8_t { kAny, kWord, kForms };

  TokenTest(const IndexData& index, Kind kind)
      : index_(&index), words_(index, kWordValue), kind_(kind) {}
  [[nodiscard]] bool is_spelled_right(std::uint32_t form) const {
    return words_.value(words_.value_of(form)) == spelling_;
  }

  const IndexData* index_;
  AttributeView words_;
  Kind kind_;
  bool is_decided_by_type_ = true;
  std::vector<std::uint32_t> types_;
  std::string spelling_;
  FormSet forms_;
};

}  // namespace wordwarp::concord
