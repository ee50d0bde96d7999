#include "sync/sum.hpp"

#include <algorithm>
#include <functional>

#include "base/bytes.hpp"
#include "base/stretch.hpp"

namespace wordwarp::sync {
namespace {

std::span<char> as_chars(std::span<float> values) { return base::writable_bytes_of(values); }

}  // namespace

std::span<float> Sum::slice_of(int rank) const {
  const base::Stretch slice = base::Stretch{0, values_->size()}.part(rank, place_.size);
  return std::span(*values_).subspan(slice.begin, slice.size());
}

std::span<float> Sum::addends_from(int step) const {
  const std::size_t size = slice_of(place_.rank).size();
  return std::span(*addends_).subspan((step - 1) * size, size);
}

void Sum::start(std::shared_ptr<std::vector<float>> values) {
  values_ = std::move(values);
  addends_->resize(slice_of(place_.rank).size() * (place_.size - 1));
  tickets_.clear();
  for (int step = 1; step < place_.size; ++step) {
    const int other = rank_at(step);
    transfers_->receive(as_chars(addends_from(step)), addends_, other, Channel::kAddends, tickets_);
    transfers_->send(as_chars(slice_of(other)), values_, other, Channel::kAddends, tickets_);
  }
  is_collecting_ = true;
}

void Sum::advance() {
  if (!is_collecting_ || !transfers_->are_done(tickets_)) return;
  const std::span<float> own = slice_of(place_.rank);
  for (int step = 1; step < place_.size; ++step)
    std::ranges::transform(own, addends_from(step), own.begin(), std::plus());
  tickets_.clear();
  for (int step = 1; step < place_.size; ++step) {
    const int other = rank_at(step);
    transfers_->receive(as_chars(slice_of(other)), values_, other, Channel::kSums, tickets_);
    transfers_->send(as_chars(own), values_, other, Channel::kSums, tickets_);
  }
  is_collecting_ = false;
}

}  // namespace wordwarp::sync
