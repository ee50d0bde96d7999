#include "train/examples/kept_text.hpp"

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

void KeptText::keep(const WindowSampler& sampler, const Batch& batch, std::size_t begin,
                    std::size_t end) {
  const std::size_t from = margin_before(sampler, batch, begin);
  const std::size_t to = margin_after(sampler, batch, end);
  words_.resize(std::max(words_.size(), to - from));
  indices_.resize(words_.size());
  position_ = batch.position;
  kept_ = 0;
  pending_start_ = 0;
  subsample(sampler, batch, from, begin);
  first_own_ = kept_;
  subsample(sampler, batch, begin, end);
  end_own_ = kept_;
  subsample(sampler, batch, end, to);

  bounds_.assign(1, 0);
  for (std::uint32_t at = 0; at < kept_; ++at) {
    if (!base::starts_sentence(words_[at])) continue;
    words_[at] = base::word_of(words_[at]);
    bounds_.push_back(at);
  }
  bounds_.push_back(kept_);
}

void KeptText::form_windows(const WindowSampler& shared_sampler,
                            std::vector<Window>& windows) const {
  const WindowSampler sampler = shared_sampler;
  windows.resize(end_own_ - first_own_);
  Window* next = windows.data();
  for (std::size_t i = 1; i < bounds_.size(); ++i) {
    const std::uint32_t first = bounds_[i - 1];
    const std::uint32_t end = bounds_[i];
    if (end - first < 2) continue;
    for (std::uint32_t at = std::max(first, first_own_); at < std::min(end, end_own_); ++at) {
      const std::uint32_t radius = sampler.radius(sampler.draws_at(position_of(at)));
      *next++ = {at - std::min(radius, at - first), at, std::min(at + radius, end - 1)};
    }
  }
  windows.resize(next - windows.data());
}

/// The loop has no branch, since whether a token is kept cannot be predicted.
void KeptText::subsample(const WindowSampler& shared_sampler, const Batch& batch, std::size_t from,
                         std::size_t to) {
  const WindowSampler sampler = shared_sampler;  // Copies, which no store can alias.
  const std::uint64_t position = batch.position;
  std::uint32_t kept = kept_;
  std::uint32_t start = pending_start_;
  for (std::size_t at = from; at < to; ++at) {
    const std::uint32_t token = batch.ids[at];
    const auto keep = static_cast<std::uint32_t>(
        sampler.keeps(base::word_of(token), sampler.draws_at(position + at)));
    words_[kept] = token | start;
    indices_[kept] = static_cast<std::uint32_t>(at);
    start = (token | start) & base::kSentenceStart & (keep - 1);
    kept += keep;
  }
  kept_ = kept;
  pending_start_ = start;
}

}  // namespace wordwarp::training
