#include "train/model/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/pages.hpp"
#include "train/model/huffman.hpp"
#include "train/model/workload.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

std::uint32_t kinds_of_output(const TrainOptions& options) {
  return options.negative > 0 && options.hierarchical_softmax ? 2 : 1;
}

std::size_t rows_per_output(const TrainOptions& options) {
  return predicts_by_pairs(options) ? output_blocks(options) : 1;
}

}  // namespace

Layout::Layout(const base::WordList& words, const SamplingTables& tables,
               const TrainOptions& options)
    : tables_(&tables),
      options_(options),
      kinds_(kinds_of_output(options)),
      word_spacing_(static_cast<std::uint32_t>(kinds_ * rows_per_output(options))),
      most_targets_(tables.sampler(0).noise_targets()) {
  if (output_rows() > kTrueTarget) {
    throw MemoryError(
        fmt::format("the model would have {} output rows, and the limit is {}; raise --min-count "
                    "or lower --window",
                    format_count(output_rows()), format_count(kTrueTarget)));
  }
  if (options.subwords) lay_out_pieces(words, *options.subwords);
  if (options.hierarchical_softmax) lay_out_paths();
  input_overlap_ = find_input_overlap();
}

std::uint64_t Layout::weight_bytes(const TrainOptions& options, std::size_t words,
                                   std::size_t buckets) {
  const std::uint64_t outputs = words * kinds_of_output(options) * output_blocks(options);
  return (words + buckets + outputs) * base::Matrix::stride_for(options.dim) * sizeof(float);
}

Weights Layout::zero_weights() const {
  const std::size_t columns = join_of(options_) == Join::kSideBySide
                                  ? output_blocks(options_) * base::Matrix::stride_for(options_.dim)
                                  : options_.dim;
  return {base::Matrix(input_rows(), options_.dim), base::Matrix(output_rows(), columns)};
}

std::span<float> Layout::output_vector(Weights& weights, std::size_t index) const {
  return weights.output.padded().subspan(index * base::Matrix::stride_for(options_.dim),
                                         options_.dim);
}

std::span<float> Layout::word_output(Weights& weights, std::size_t word, std::size_t block) const {
  return output_vector(weights, (word * kinds_ * output_blocks(options_)) + block);
}

std::span<float> Layout::node_output(Weights& weights, std::size_t node, std::size_t block) const {
  return output_vector(weights, (((node * kinds_) + kinds_ - 1) * output_blocks(options_)) + block);
}

double Layout::input_share(std::size_t row) const {
  return piece_shares_.empty() ? tables_->centre_share(row) : piece_shares_[row];
}

double Layout::leading_share(std::size_t row) const {
  return leading_shares_.empty() ? input_share(row) : leading_shares_[row];
}

double Layout::find_input_overlap() const {
  double common = 0;
  double all = 0;
  for (std::size_t row = 0; row < input_rows(); ++row) {
    common += input_share(row) * input_share(row);
    all += input_share(row);
  }
  return common / all;
}

double Layout::output_share(std::size_t row) const {
  const std::size_t index = row / word_spacing_;
  const std::size_t kind = row % word_spacing_ / rows_per_output(options_);
  const double share =
      options_.hierarchical_softmax && kind == kinds_ - 1
          ? node_shares_[index]
          : tables_->centre_share(index) + (options_.negative * tables_->noise_share(index));
  return share / static_cast<double>(rows_per_output(options_));
}

/// Rows are numbered as they are met, and then again by their use.
void Layout::lay_out_pieces(const base::WordList& words, const SubwordOptions& subwords) {
  base::PageArray<std::uint32_t> row_of_bucket(subwords.buckets);  // Row 0 is a word's.
  std::vector<double> shares(words.size());
  pieces_.starts.push_back(0);
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    const double share = shares[word] = tables_->centre_share(word);
    pieces_.items.push_back(word);
    for (const std::uint32_t bucket : vectors::buckets_of(words[word], subwords)) {
      std::uint32_t& row = row_of_bucket[bucket];
      if (row == 0) {
        row = static_cast<std::uint32_t>(shares.size());
        shares.push_back(0);
      }
      shares[row] += share;
      pieces_.items.push_back(row);
    }
    most_pieces_ = std::max(most_pieces_, pieces_.items.size() - pieces_.starts.back());
    pieces_.starts.push_back(pieces_.items.size());
  }

  std::vector<std::pair<float, std::uint32_t>> order(shares.size());
  for (std::uint32_t row = 0; row < order.size(); ++row)
    order[row] = {-static_cast<float>(shares[row]), row};
  std::ranges::sort(order);
  std::vector<std::uint32_t> rank_of(order.size());
  for (const auto& [negated_share, row] : order) {
    rank_of[row] = static_cast<std::uint32_t>(piece_shares_.size());
    piece_shares_.push_back(-negated_share);
  }
  for (std::uint32_t& row : pieces_.items) row = rank_of[row];
  leading_shares_.resize(piece_shares_.size());
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    const auto share = static_cast<float>(tables_->centre_share(word));
    for (std::uint64_t at = pieces_.starts[word]; at < pieces_.starts[word + 1]; ++at) {
      float& leading = leading_shares_[pieces_.items[at]];
      leading = std::max(leading, share);
    }
  }
  for (std::uint32_t bucket = 0; bucket < subwords.buckets; ++bucket) {
    if (row_of_bucket[bucket] != 0)
      bucket_rows_.push_back({bucket, rank_of[row_of_bucket[bucket]]});
  }
}

void Layout::lay_out_paths() {
  const HuffmanTree tree(tables_->counts());
  const auto first_node_row = static_cast<std::uint32_t>((kinds_ - 1) * rows_per_output(options_));
  node_shares_.resize(tables_->words());
  paths_.starts.push_back(0);
  std::size_t longest = 0;
  for (std::uint32_t word = 0; word < tables_->words(); ++word) {
    const std::vector<HuffmanTree::Turn> path = tree.path_to(word);
    const auto share = static_cast<float>(tables_->centre_share(word));
    for (const auto& [node, to_heavier] : path) {
      paths_.items.push_back(((node * word_spacing_) + first_node_row) |
                             (to_heavier ? kTrueTarget : 0));
      node_shares_[node] += share;
    }
    paths_.starts.push_back(paths_.items.size());
    longest = std::max(longest, path.size());
  }
  most_targets_ += longest;
}

}  // namespace wordwarp::training
