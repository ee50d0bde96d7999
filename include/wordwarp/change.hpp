#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "wordwarp/lists.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/train.hpp"

/// Comparing the vectors of two corpora. docs/change.md gives the method.
namespace wordwarp {

struct AlignOptions {
  /// So many of the most frequent words that both have decide the rotation.
  std::size_t anchors = 10'000;
};

struct Alignment {
  Vectors vectors;
  /// Row after row. An aligned vector is the old one, as a row, times this.
  std::vector<float> rotation;
  std::size_t anchors = 0;
  /// Between those words' two vectors, afterwards.
  double mean_cosine = 0;
};

/// Rotates vectors into the space of others. Cosines among them stay as they were.
Alignment align(const Vectors& vectors, const Vectors& to, const AlignOptions& options = {},
                const Context& context = {});

struct ChangeOptions {
  TrainOptions training;
  /// Whether the epochs and the subsampling follow the text's size, in place of those above.
  bool chooses_epochs = true;
  bool chooses_sample = true;
  int resamples = 10;
  /// A word is compared if each period has it so often.
  std::uint64_t min_count = 5;
  /// As `Query::where`, so that both periods can come from one corpus.
  std::string before_where;
  std::string after_where;
  /// As in `ListOptions`.
  std::string layer_name;
  bool case_sensitive = false;
  std::optional<std::uint64_t> limit;
};

/// With those of training. Setting `epochs` or `sample` stops that from being chosen.
void declare_change(Options& options, ChangeOptions& change);

/// Ranks words by how much further their meaning moved than chance would move it. The columns are
/// word, change, low, high, control, before and after.
List measure_change(const Index& before, const Index& after, const ChangeOptions& options = {},
                    const Context& context = {});

}  // namespace wordwarp
