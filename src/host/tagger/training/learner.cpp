#include "tagger/training/learner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"

namespace wordwarp::tagger {
namespace {

/// Stored weights are in these units.
constexpr float kScale = 24;

std::string_view bytes_of_key(const std::uint32_t& key) {
  return base::bytes_of(std::span(&key, 1));
}

WeightRow rounded(const Learner::Scores& weights) {
  WeightRow row{};
  for (unsigned lane = 0; lane < kClassesInRow; ++lane)
    row.weights[lane] =
        static_cast<std::int8_t>(std::clamp(std::lround(kScale * weights[lane]), -127L, 127L));
  return row;
}

bool starts_row(const Choice& choice, std::size_t place) {
  return place == 0 || place == choice.classes.size() ||
         choice.classes[place] / kClassesInRow != choice.classes[place - 1] / kClassesInRow;
}

}  // namespace

Learner::Step::Step(const Scores& of_loss) : gradient(of_loss) {
  for (const float value : gradient) energy += value * value;
}

std::optional<std::uint32_t> Learner::find(std::uint32_t key) const {
  return keys_.find(bytes_of_key(key));
}

std::uint32_t Learner::row_for(std::uint32_t key) {
  const std::uint32_t row = keys_.intern(bytes_of_key(key));
  if (row == rows_.size()) rows_.emplace_back();
  return row;
}

void Learner::update(std::uint32_t row, const Step& step, float rate) {
  Row& own = rows_[row];
  own.energy += step.energy;
  const float scale = rate / std::sqrt(0.1F + own.energy);
  for (unsigned lane = 0; lane < kLanes; ++lane) own.weights[lane] -= scale * step.gradient[lane];
}

void Learner::update_feature(std::uint32_t key, const Step& step, float rate) {
  if (const auto row = step.repays_new_rows() ? row_for(key) : find(key)) update(*row, step, rate);
}

std::vector<float> Learner::score(const Choice& choice) const {
  std::vector<float> scores(choice.classes.size());
  Scores sums{};
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (starts_row(choice, i)) {
      sums = {};
      for (const std::uint32_t feature : choice.features) {
        if (const auto row = find(key_for_class(feature, choice.classes[i])))
          add_weights(*row, sums);
      }
    }
    const auto own = choice.own_features.empty() ? std::nullopt : find(choice.own_features[i]);
    scores[i] = sums[choice.classes[i] % kClassesInRow] + (own ? weights(*own)[0] : 0);
  }
  return scores;
}

void Learner::learn(const Choice& choice, const std::function<bool(std::size_t)>& is_right,
                    float rate) {
  if (choice.classes.size() < 2) return;
  std::vector<float> shares = score(choice);
  const float highest = std::ranges::max(shares);
  float all = 0;
  float right = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    all += shares[i] = std::exp(std::max(shares[i] - highest, -60.0F));
    right += is_right(i) ? shares[i] : 0;
  }
  if (right == 0) return;
  Scores gradient{};
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const float own = (shares[i] / all) - (is_right(i) ? shares[i] / right : 0);
    gradient[choice.classes[i] % kClassesInRow] = own;
    if (!choice.own_features.empty()) update_feature(choice.own_features[i], Step({own}), rate);
    if (!starts_row(choice, i + 1)) continue;
    const Step step(std::exchange(gradient, {}));
    for (std::size_t k = 0; step.is_felt() && k < choice.features.size(); ++k)
      update_feature(key_for_class(choice.features[k], choice.classes[i]), step, rate);
  }
}

Weights Learner::pack(unsigned most_bits, base::Stretch rows) const {
  std::vector<std::pair<float, std::uint32_t>> kept;
  for (auto row = static_cast<std::uint32_t>(rows.begin); row < std::min(rows.end, rows_.size());
       ++row) {
    const auto [least, most] = std::ranges::minmax(rows_[row].weights);
    const float size = std::max(most, -least);
    if (size * kScale >= 4) kept.emplace_back(size * rows_[row].energy, row);
  }
  std::ranges::sort(kept, std::greater());
  Weights packed(
      std::min<unsigned>(static_cast<unsigned>(std::bit_width((2 * kept.size()) + 1)), most_bits));
  for (const auto& [importance, row] : kept) {
    std::uint32_t key = 0;
    std::memcpy(&key, keys_.words()[row].data(), sizeof key);
    const std::span bucket = packed.rows().subspan(packed.view().first_row(key), 2);
    const auto free = std::ranges::find(bucket, 0, &WeightRow::check);
    if (free == bucket.end()) continue;
    *free = rounded(rows_[row].weights);
    free->check = WeightView::check_of(key);
  }
  packed.prepare();
  return packed;
}

void for_each_epoch(std::size_t examples, std::size_t epochs, Dice& dice, const Context& context,
                    const std::function<void(std::size_t, float)>& learn) {
  std::vector<std::size_t> order(examples);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t done = 0; done < examples * epochs; ++done) {
    const std::size_t at = done % examples;
    if (at % 64 == 0) base::throw_if_cancelled(context);
    std::swap(order[at], order[at + dice.below(examples - at)]);
    learn(order[at], 1 - (static_cast<float>(done) / static_cast<float>(examples * epochs)));
  }
}

}  // namespace wordwarp::tagger
