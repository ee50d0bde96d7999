#include "concord/query/token_test.hpp"

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::concord {
namespace {

template <typename Wanted>
std::vector<std::uint32_t> select(std::uint32_t count, const Wanted& wanted,
                                  const Context& context) {
  std::vector<std::uint32_t> bits((count + 31) / 32);
  base::parallel_ranges(count, 16'384, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          for (auto id = static_cast<std::uint32_t>(begin); id < end; ++id)
                            bits[id / 32] |= static_cast<std::uint32_t>(wanted(id)) << (id % 32);
                        });
  return bits;
}

}  // namespace

std::vector<std::uint32_t> select_values(const LayerView& layer, const TextTest& test,
                                         const Context& context) {
  const auto fits = [&](std::uint32_t id) {
    std::string storage;
    return test(layer.value(id, storage));
  };
  return select(layer.values(), fits, context);
}

FormSet select_forms(const IndexData& index, const std::function<bool(std::uint32_t)>& wanted,
                     const Context& context) {
  return select(index.forms(), wanted, context);
}

FormSet select_by_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                        const Context& context) {
  const std::vector<std::uint32_t> values = select_values(layer, test, context);
  return select(
      index.forms(), [&](std::uint32_t form) { return has_bit(values, layer.value_of(form)); },
      context);
}

FormSet select_by_type(const IndexData& index, const TextTest& test, const Context& context) {
  const auto types =
      select(index.types(), [&](std::uint32_t id) { return test(index.type(id)); }, context);
  return select(
      index.forms(), [&](std::uint32_t form) { return has_bit(types, index.type_of(form)); },
      context);
}

bool PlaceTest::accepts(const IndexData& index, std::uint64_t position) const {
  std::uint32_t next = first;
  while (next < kRejected) {
    const Check& check = checks[next];
    if (check.predicate) {
      next = check.predicate({.own = position}) ? check.on_pass : check.on_fail;
      continue;
    }
    const std::uint32_t value =
        check.layer ? check.layer->value_of(position) : index.form_at(position);
    next = has_bit(check.passing, value) ? check.on_pass : check.on_fail;
  }
  return next == kAccepted;
}

TokenTest TokenTest::of_word(const IndexData& index, std::string_view folded,
                             std::optional<std::string> spelling) {
  TokenTest test(index, Kind::kWord);
  if (const auto type = index.find_type(folded)) test.types_ = {*type};
  test.has_whole_types_ = !spelling;
  if (spelling) test.words_ = LayerView::require(index, "word");
  test.spelling_ = std::move(spelling).value_or("");
  return test;
}

TokenTest TokenTest::of_forms(const IndexData& index, FormSet forms) {
  constexpr std::uint8_t kAccepted = 1;
  constexpr std::uint8_t kRejected = 2;
  TokenTest test(index, Kind::kForms);
  std::vector<std::uint8_t> verdicts(index.types());
  for (std::uint32_t form = 0; form < index.forms(); ++form)
    verdicts[index.type_of(form)] |= has_bit(forms, form) ? kAccepted : kRejected;
  for (std::uint32_t type = 0; type < index.types(); ++type) {
    if ((verdicts[type] & kAccepted) == 0) continue;
    test.types_.push_back(type);
    test.has_whole_types_ = test.has_whole_types_ && verdicts[type] == kAccepted;
  }
  test.forms_ = std::move(forms);
  return test;
}

TokenTest TokenTest::of_value(const IndexData& index, const LayerView& layer, const TextTest& test,
                              const Context& context) {
  if (layer.is_by_form()) return of_forms(index, select_by_value(index, layer, test, context));
  TokenTest any_form = any(index);
  any_form.require({{{layer, select_values(layer, test, context)}}, 0});
  return any_form;
}

bool TokenTest::is_spelled_right(std::uint32_t form) const {
  std::string storage;
  return words_ && words_->value(words_->value_of(form), storage) == spelling_;
}

}  // namespace wordwarp::concord
