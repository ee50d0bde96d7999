#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concord/index/layer_view.hpp"
#include "concord/query/predicate.hpp"

namespace wordwarp::concord {

/// A bit for each form.
using FormSet = std::vector<std::uint32_t>;
using TextTest = std::function<bool(std::string_view)>;

FormSet select_forms(const IndexData& index, const std::function<bool(std::uint32_t)>& wanted,
                     const Context& context);
/// These run the test once for each distinct value, or each type.
FormSet select_by_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                        const Context& context);
FormSet select_by_type(const IndexData& index, const TextTest& test, const Context& context);

/// Returns a bit for each of the layer's values, and not for each form.
std::vector<std::uint32_t> select_values(const LayerView& layer, const TextTest& test,
                                         const Context& context);

inline bool has_bit(std::span<const std::uint32_t> bits, std::uint32_t id) {
  return ((bits[id / 32] >> (id % 32)) & 1U) != 0;
}

/// A test that needs more than a token's form. It is a chain of checks, each of which leads to
/// another or to a verdict, so a GPU can follow it too.
struct PlaceTest {
  static constexpr std::uint32_t kAccepted = 0xFFFFFFFF;
  static constexpr std::uint32_t kRejected = 0xFFFFFFFE;

  struct Check {
    /// A layer that has a value for each token. With none, the token's form is checked.
    std::optional<LayerView> layer;
    std::vector<std::uint32_t> passing;
    std::uint32_t on_pass = kAccepted;
    std::uint32_t on_fail = kRejected;
    /// If set, this replaces `layer` and `passing`. A GPU cannot follow it.
    Predicate predicate;
  };

  std::vector<Check> checks;
  std::uint32_t first = kAccepted;

  /// Returns the check's number.
  std::uint32_t add(Check check) {
    checks.push_back(std::move(check));
    return static_cast<std::uint32_t>(checks.size() - 1);
  }
  [[nodiscard]] bool accepts(const IndexData& index, std::uint64_t position) const;
};

/// Which tokens one place of a query accepts.
class TokenTest {
 public:
  static TokenTest any(const IndexData& index) { return {index, Kind::kAny}; }
  /// Accepts a case-folded word, or just one spelling of it. Making the test takes constant time.
  static TokenTest of_word(const IndexData& index, std::string_view folded,
                           std::optional<std::string> spelling = {});
  static TokenTest of_forms(const IndexData& index, FormSet forms);
  /// Accepts the tokens whose value on the layer passes `test`.
  static TokenTest of_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                            const Context& context);
  /// From now on a token must pass this too.
  void require(PlaceTest test) { by_place_ = std::move(test); }

  [[nodiscard]] const PlaceTest& by_place() const { return by_place_; }

  [[nodiscard]] bool accepts_any_form() const { return kind_ == Kind::kAny; }
  /// The types of the accepted forms, rising. It is empty if the test accepts any form.
  [[nodiscard]] std::span<const std::uint32_t> types() const { return types_; }
  /// Whether the test accepts every form of those types. `is_decided_by_type` asks that of every
  /// token.
  [[nodiscard]] bool has_whole_types() const { return has_whole_types_; }
  [[nodiscard]] bool is_decided_by_type() const { return has_whole_types_ && is_decided_by_form(); }
  [[nodiscard]] bool is_decided_by_form() const { return by_place_.first == PlaceTest::kAccepted; }

  [[nodiscard]] bool accepts_form(std::uint32_t form) const {
    if (kind_ == Kind::kForms) return ((forms_[form / 32] >> (form % 32)) & 1U) != 0;
    return kind_ == Kind::kAny || (!types_.empty() && index_->type_of(form) == types_[0] &&
                                   (has_whole_types_ || is_spelled_right(form)));
  }
  [[nodiscard]] bool matches(std::uint64_t position) const {
    return accepts_form(index_->form_at(position)) &&
           (is_decided_by_form() || by_place_.accepts(*index_, position));
  }

 private:
  enum class Kind : std::uint8_t { kAny, kWord, kForms };

  TokenTest(const IndexData& index, Kind kind) : index_(&index), kind_(kind) {}

  [[nodiscard]] bool is_spelled_right(std::uint32_t form) const;

  const IndexData* index_;
  Kind kind_;
  bool has_whole_types_ = true;
  std::vector<std::uint32_t> types_;
  /// These two are for a word in just one spelling.
  std::optional<LayerView> words_;
  std::string spelling_;
  FormSet forms_;
  PlaceTest by_place_;
};

}  // namespace wordwarp::concord
