#include "train/windows.hpp"

#include <algorithm>

#include "base/token_id.hpp"

namespace wordwarp::training {
namespace {

bool is_kept(const base::WindowSampler& sampler, const Batch& batch, std::size_t at) {
  return sampler.keeps(base::word_of(batch.ids[at]), sampler.draws_at(batch.position + at));
}

std::size_t margin_before(const base::WindowSampler& sampler, const Batch& batch,
                          std::size_t begin) {
  const std::size_t limit = begin - std::min<std::size_t>(begin, base::kContextReach);
  std::size_t at = begin;
  for (std::uint32_t found = 0;
       at > limit && found < sampler.window && !base::starts_sentence(batch.ids[at]);) {
    found += is_kept(sampler, batch, --at) ? 1 : 0;
  }
  return at;
}

std::size_t margin_after(const base::WindowSampler& sampler, const Batch& batch, std::size_t end) {
  const std::size_t limit = std::min(batch.ids.size(), end + base::kContextReach);
  std::size_t at = end;
  for (std::uint32_t found = 0;
       at < limit && found < sampler.window && !base::starts_sentence(batch.ids[at]);) {
    found += is_kept(sampler, batch, at++) ? 1 : 0;
  }
  return at;
}

}  // namespace

void Windows::form(const base::WindowSampler& sampler, const Batch& batch, std::size_t begin,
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

  windows_.clear();
  std::uint32_t sentence = 0;
  for (std::uint32_t at = 0; at < kept_; ++at) {
    if (!base::starts_sentence(words_[at])) continue;
    words_[at] = base::word_of(words_[at]);
    add_sentence(sampler, sentence, at);
    sentence = at;
  }
  add_sentence(sampler, sentence, kept_);
  draw_outputs(sampler);
}

/// With no branch, since whether a token stays cannot be predicted.
void Windows::subsample(const base::WindowSampler& shared_sampler, const Batch& batch,
                        std::size_t from, std::size_t to) {
  const base::WindowSampler sampler = shared_sampler;  // Copies, which no store can alias.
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

void Windows::add_sentence(const base::WindowSampler& sampler, std::uint32_t first,
                           std::uint32_t end) {
  if (end - first < 2) return;
  for (std::uint32_t at = std::max(first, first_centre_); at < std::min(end, end_centre_); ++at) {
    const std::uint32_t radius = sampler.radius(draws_[at]);
    Window& window = windows_.emplace_back();
    window.first = at - std::min(radius, at - first);
    window.centre = at;
    window.last = std::min(at + radius, end - 1);
  }
}

/// In two passes over a few windows at a time, because training has pushed the alias table out of
/// the cache: the first asks for the slots, and the second reads them.
void Windows::draw_outputs(const base::WindowSampler& shared_sampler) {
  const base::WindowSampler sampler = shared_sampler;
  const std::size_t at_once = (256 / sampler.negatives) + 1;
  noise_bits_.resize(at_once * sampler.negatives);
  outputs_.resize(windows_.size() * (sampler.negatives + 1));
  std::uint32_t* output = outputs_.data();
  for (std::size_t first = 0; first < windows_.size(); first += at_once) {
    const auto some = all().subspan(first, std::min(at_once, windows_.size() - first));
    std::uint64_t* bits = noise_bits_.data();
    for (const Window& window : some) {
      const std::uint64_t draws = draws_[window.centre];
      for (std::uint32_t i = 0; i < sampler.negatives; ++i, ++bits) {
        *bits = base::random_bits(draws, i);
        __builtin_prefetch(sampler.noise + base::below(*bits, sampler.vocabulary));
      }
    }
    bits = noise_bits_.data();
    for (const Window& window : some) {
      const std::uint32_t centre = words_[window.centre];
      *output++ = centre;
      for (std::uint32_t i = 0; i < sampler.negatives; ++i)
        *output++ = sampler.negative_from(*bits++, centre);
    }
  }
}

}  // namespace wordwarp::training
