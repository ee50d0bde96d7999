#include "train/examples/windows.hpp"

#include <algorithm>

#include "base/token_id.hpp"

namespace wordwarp::training {
namespace {

bool is_kept(const WindowSampler& sampler, const Batch& batch, std::size_t at) {
  return sampler.keeps(base::word_of(batch.ids[at]), sampler.draws_at(batch.position + at));
}

std::size_t margin_before(const WindowSampler& sampler, const Batch& batch, std::size_t begin) {
  const std::size_t limit = begin - std::min<std::size_t>(begin, base::kContextReach);
  std::size_t at = begin;
  for (std::uint32_t found = 0;
       at > limit && found < sampler.window && !base::starts_sentence(batch.ids[at]);) {
    found += is_kept(sampler, batch, --at) ? 1 : 0;
  }
  return at;
}

std::size_t margin_after(const WindowSampler& sampler, const Batch& batch, std::size_t end) {
  const std::size_t limit = std::min(batch.ids.size(), end + base::kContextReach);
  std::size_t at = end;
  for (std::uint32_t found = 0;
       at < limit && found < sampler.window && !base::starts_sentence(batch.ids[at]);) {
    found += is_kept(sampler, batch, at++) ? 1 : 0;
  }
  return at;
}

}  // namespace

Windows::Windows(const TrainOptions& options, const Layout& layout)
    : rows_(layout.rows()),
      targets_by_pair_(has_targets_by_pair(options)),
      fresh_negatives_(targets_by_pair_ && options.batching == Batching::kPair),
      row_per_block_(options.model == Model::kStructured),
      windows_per_step_(windows_per_step(options)) {}

void Windows::form(const WindowSampler& sampler, const Batch& batch, std::size_t begin,
                   std::size_t end) {
  const std::size_t from = margin_before(sampler, batch, begin);
  const std::size_t to = margin_after(sampler, batch, end);
  words_.resize(std::max(words_.size(), to - from));
  draws_.resize(words_.size());
  kept_ = 0;
  pending_start_ = 0;
  subsample(sampler, batch, from, begin);
  first_centre_ = kept_;
  subsample(sampler, batch, begin, end);
  end_centre_ = kept_;
  subsample(sampler, batch, end, to);

  steps_.windows.clear();
  std::uint32_t sentence = 0;
  for (std::uint32_t at = 0; at < kept_; ++at) {
    if (!base::starts_sentence(words_[at])) continue;
    words_[at] = base::word_of(words_[at]);
    add_sentence(sampler, sentence, at);
    sentence = at;
  }
  add_sentence(sampler, sentence, kept_);
  if (windows_per_step_ > 1) {
    combiner_.combine(sampler, words(), draws_, windows_per_step_, steps_);
    steps_.targets.resize(steps_.targets.size() + kTargetsAhead);
  } else {
    place_targets(sampler);
    draw_targets(sampler);
  }
}

/// With no branch, since whether a token stays cannot be predicted.
void Windows::subsample(const WindowSampler& shared_sampler, const Batch& batch, std::size_t from,
                        std::size_t to) {
  const WindowSampler sampler = shared_sampler;  // Copies, which no store can alias.
  const std::uint64_t position = batch.position;
  std::uint32_t kept = kept_;
  std::uint32_t start = pending_start_;
  for (std::size_t at = from; at < to; ++at) {
    const std::uint32_t token = batch.ids[at];
    const std::uint64_t draws = sampler.draws_at(position + at);
    const auto keep = static_cast<std::uint32_t>(sampler.keeps(base::word_of(token), draws));
    words_[kept] = token | start;
    draws_[kept] = draws;
    start = (token | start) & base::kSentenceStart & (keep - 1);
    kept += keep;
  }
  kept_ = kept;
  pending_start_ = start;
}

void Windows::add_sentence(const WindowSampler& sampler, std::uint32_t first, std::uint32_t end) {
  if (end - first < 2) return;
  for (std::uint32_t at = std::max(first, first_centre_); at < std::min(end, end_centre_); ++at) {
    const std::uint32_t radius = sampler.radius(draws_[at]);
    Window& window = steps_.windows.emplace_back();
    window.first = at - std::min(radius, at - first);
    window.centre = at;
    window.last = std::min(at + radius, end - 1);
  }
}

void Windows::place_targets(const WindowSampler& sampler) {
  std::uint32_t total = 0;
  for (Window& window : steps_.windows) {
    window.first_target = total;
    window.targets = rows_.target_count(sampler, words_[window.centre]);
    total += window.targets * (targets_by_pair_ ? window.context_size() : 1);
  }
  steps_.targets.resize(total + kTargetsAhead);
}

/// In two passes over a few windows at a time, because training has pushed the tables out of the
/// cache: the first asks for what the second reads.
void Windows::draw_targets(const WindowSampler& shared_sampler) {
  const WindowSampler sampler = shared_sampler;
  const std::size_t most_draws = sampler.negatives * (fresh_negatives_ ? 2 * sampler.window : 1);
  const std::size_t at_once = (256 / (most_draws + 1)) + 1;
  noise_bits_.resize(at_once * most_draws);
  for (std::size_t first = 0; first < all().size(); first += at_once) {
    const auto some = all().subspan(first, std::min(at_once, all().size() - first));
    std::uint64_t* bits = noise_bits_.data();
    for (const Window& window : some) {
      const std::uint64_t draws = draws_[window.centre];
      for (std::uint32_t i = 0, count = draws_of(sampler, window); i < count; ++i, ++bits) {
        *bits = base::random_bits(draws, i);
        __builtin_prefetch(sampler.noise + base::below(*bits, sampler.vocabulary));
      }
      if (rows_.paths.exist()) __builtin_prefetch(rows_.paths.of(words_[window.centre]));
    }
    bits = noise_bits_.data();
    for (const Window& window : some) {
      write_targets(sampler, window, bits);
      bits += draws_of(sampler, window);
    }
  }
}

inline void Windows::write_targets(const WindowSampler& sampler, const Window& window,
                                   const std::uint64_t* bits) {
  const ModelRows rows = rows_;
  const std::uint32_t centre = words_[window.centre];
  const std::uint32_t first_block = sampler.window - (window.centre - window.first);
  const std::uint32_t path_size = window.targets - sampler.noise_targets();
  std::uint32_t* target = steps_.targets.data() + window.first_target;
  for (std::uint32_t c = 0, lists = targets_by_pair_ ? window.context_size() : 1; c < lists; ++c) {
    const std::uint32_t block = row_per_block_ ? first_block + c : 0;
    if (sampler.negatives > 0) *target++ = ((centre * rows.word_spacing) + block) | kTrueTarget;
    for (std::uint32_t i = 0; i < sampler.negatives; ++i)
      *target++ = (sampler.negative_from(bits[i], centre) * rows.word_spacing) + block;
    for (std::uint32_t i = 0; i < path_size; ++i) *target++ = rows.paths.of(centre)[i] + block;
    if (fresh_negatives_) bits += sampler.negatives;
  }
}

}  // namespace wordwarp::training
