#pragma once

#include <span>

#include "train/portable/model_rows.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// A model says which rows meet, and with what weight. Every back end trains from this description
/// alone, so a new model needs a value in `Model` and a row in models.cpp.
struct ModelRule {
  Model model;
  /// As `--model` and checkpoints spell it.
  const char* name;
  Join join;
  /// How much a word counts at this distance from the centre. It is 1 for a neighbour, and does not
  /// rise with the distance. Tiles use it as a factor, and windows as the chance to reach so far.
  double (*weight)(int distance, int window);
  /// Which of a target's output vectors meets the word at this offset from the centre. The numbers
  /// start at 0 on the left and do not fall. A mean has one, and words side by side have one each.
  int (*block)(int offset, int window);
};

std::span<const ModelRule> model_rules();

/// Throws `UsageError` for a value that is not a model.
const ModelRule& rule_of(Model model);

}  // namespace wordwarp::training
