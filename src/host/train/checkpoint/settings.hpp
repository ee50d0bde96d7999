#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// The options that decide what a run computes, as opposed to where or how fast.
struct Settings {
  CorpusOptions reading;
  TrainOptions training;

  /// Writes one `flag value` line for each setting.
  [[nodiscard]] std::string to_text() const;
  /// Nothing if a line is missing or makes no sense.
  static std::optional<Settings> from_text(std::string_view text);
};

/// Says "--dim was 100 and is now 50" for each setting that differs. If `flags` is not empty, only
/// those are compared.
std::string describe_changes(const Settings& before, const Settings& now,
                             std::span<const std::string_view> flags = {});

}  // namespace wordwarp::training
