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
  /// The rotation is fitted to at most this many words: the most frequent that both sets share.
  std::size_t anchors = 10'000;
};

/// The result of `align`.
struct Alignment {
  Vectors vectors;
  /// A dim by dim matrix in row-major order. An aligned vector is the old one, as a row, times this
  /// matrix.
  std::vector<float> rotation;
  /// The number of shared words that the rotation was fitted to.
  std::size_t anchors = 0;
  /// The mean cosine between an anchor word's rotated vector and its vector in `to`.
  double mean_cosine = 0;
};

/// Rotates `vectors` into the space of `to`. Cosines among the rotated vectors stay as they were.
/// Throws `InputError` if the two differ in dimension or have no word in common.
Alignment align(const Vectors& vectors, const Vectors& to, const AlignOptions& options = {},
                const Context& context = {});

struct ChangeOptions {
  TrainOptions training;
  /// Whether the epochs and the subsampling are chosen from the text's size, in place of
  /// `training.epochs` and `training.sample`.
  bool chooses_epochs = true;
  bool chooses_sample = true;
  /// How many times each period's documents are drawn anew and trained on.
  int resamples = 10;
  /// A word is compared only if it occurs at least this often in each period.
  std::uint64_t min_count = 5;
  /// Filters for the two periods, written as `Query::where` is, so that both can come from one
  /// corpus.
  std::string before_where;
  std::string after_where;
  /// The next three mean what they do in `ListOptions`.
  std::string layer_name;
  bool case_sensitive = false;
  std::optional<std::uint64_t> limit;
};

/// Declares the options of `change`, the training options included. Setting `epochs` or `sample`
/// turns off the automatic choice of that value.
void declare_change(Options& options, ChangeOptions& change);

/// Ranks words by how much further their meaning moved than chance would move it. The columns are
/// word, change, low, high, control, before and after.
List measure_change(const Index& before, const Index& after, const ChangeOptions& options = {},
                    const Context& context = {});

}  // namespace wordwarp
