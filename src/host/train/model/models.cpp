#include "train/model/models.hpp"

#include <array>

#include "wordwarp/error.hpp"

namespace wordwarp {
namespace training {
namespace {

double falls_in_a_line(int distance, int window) {
  return static_cast<double>(window - distance + 1) / window;
}
double is_even(int /*distance*/, int /*window*/) { return 1; }

int one_for_all(int /*offset*/, int /*window*/) { return 0; }
int one_for_each(int offset, int window) { return window + (offset < 0 ? offset : offset - 1); }

constexpr std::array kRules{
    ModelRule{Model::kSkipGram, "skipgram", Join::kNone, falls_in_a_line, one_for_all},
    ModelRule{Model::kCbow, "cbow", Join::kMean, falls_in_a_line, one_for_all},
    ModelRule{Model::kCwindow, "cwindow", Join::kSideBySide, is_even, one_for_each},
    ModelRule{Model::kStructured, "structured", Join::kNone, is_even, one_for_each}};

}  // namespace

std::span<const ModelRule> model_rules() { return kRules; }

const ModelRule& rule_of(Model model) {
  for (const ModelRule& rule : kRules) {
    if (rule.model == model) return rule;
  }
  throw UsageError("the model is not one of ours");
}

}  // namespace training

double TrainOptions::effective_alpha() const {
  // A joined context makes one prediction where separate words make several.
  return alpha.value_or(training::rule_of(model).join != training::Join::kNone || subwords ? 0.05
                                                                                           : 0.025);
}

}  // namespace wordwarp
