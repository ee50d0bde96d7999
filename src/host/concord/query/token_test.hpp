#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concord/index/layer_view.hpp"

namespace wordwarp::concord {

/// A bit for each form.
using FormSet = std::vector<std::uint32_t>;
using PlaceTest = std::function<bool(std::uint64_t position)>;
using TextTest = std::function<bool(std::string_view)>;

FormSet select_forms(const IndexData& index, const std::function<bool(std::uint32_t)>& wanted,
                     const Context& context);
/// These run the test once for each distinct value, or each type.
FormSet select_by_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                        const Context& context);
FormSet select_by_type(const IndexData& index, const TextTest& test, const Context& context);

/// The same for a layer that has a value for each token.
PlaceTest place_test_by_value(const LayerView& layer, const TextTest& test, const Context& context);
PlaceTest place_test_by_form(const IndexData& index, FormSet forms);

/// Which tokens one place of a query accepts.
class TokenTest {
 public:
  static TokenTest any(const IndexData& index) { return {index, Kind::kAny}; }
  /// A case-folded word, perhaps in just one spelling. It takes constant time.
  static TokenTest of_word(const IndexData& index, std::string_view folded,
                           std::optional<std::string> spelling = {});
  static TokenTest of_forms(const IndexData& index, FormSet forms);
  /// On any layer.
  static TokenTest of_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                            const Context& context);
  /// From now on a token must pass this too.
  void require(PlaceTest test) { by_place_ = std::move(test); }

  [[nodiscard]] bool accepts_any_form() const { return kind_ == Kind::kAny; }
  /// Unless it accepts any form: the types of those that it accepts, in order.
  [[nodiscard]] std::span<const std::uint32_t> types() const { return types_; }
  /// Whether it accepts every token of those types.
  [[nodiscard]] bool is_decided_by_type() const { return is_decided_by_type_ && !by_place_; }
  [[nodiscard]] bool is_decided_by_form() const { return !by_place_; }

  [[nodiscard]] bool accepts_form(std::uint32_t form) const {
    if (kind_ == Kind::kForms) return ((forms_[form / 32] >> (form % 32)) & 1U) != 0;
    return kind_ == Kind::kAny || (!types_.empty() && index_->type_of(form) == types_[0] &&
                                   (is_decided_by_type_ || is_spelled_right(form)));
  }
  [[nodiscard]] bool matches(std::uint64_t position) const {
    return accepts_form(index_->form_at(position)) && (!by_place_ || by_place_(position));
  }

 private:
  enum class Kind : std::uint8_t { kAny, kWord, kForms };

  TokenTest(const IndexData& index, Kind kind) : index_(&index), kind_(kind) {}

  [[nodiscard]] bool is_spelled_right(std::uint32_t form) const;

  const IndexData* index_;
  Kind kind_;
  bool is_decided_by_type_ = true;
  std::vector<std::uint32_t> types_;
  /// These two are for a word in just one spelling.
  std::optional<LayerView> words_;
  std::string spelling_;
  FormSet forms_;
  PlaceTest by_place_;
};

}  // namespace wordwarp::concord
