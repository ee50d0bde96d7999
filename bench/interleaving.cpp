#include "interleaving.hpp"

#include <exception>
#include <utility>

namespace wordwarp::bench {

using boost::context::fiber;

Interleaving::Interleaving(const training::Weights& weights) {
  for (const base::Matrix* matrix : {&weights.input, &weights.output})
    matrices_.push_back({matrix, std::vector<std::uint64_t>(matrix->rows())});
}

void Interleaving::run(unsigned workers, const std::function<void(unsigned)>& work) {
  std::exception_ptr error;
  std::vector<fiber> fibers;
  fibers.reserve(workers);
  schedulers_.resize(workers);
  for (unsigned worker = 0; worker < workers; ++worker) {
    fibers.emplace_back([&, worker](fiber&& scheduler) {
      schedulers_[worker] = std::move(scheduler);
      try {
        work(worker);
      } catch (const std::exception&) {
        error = std::current_exception();
      }
      return std::move(schedulers_[worker]);
    });
  }
  for (bool busy = true; std::exchange(busy, false);) {
    for (current_ = 0; current_ < workers; ++current_) {
      if (!fibers[current_]) continue;
      fibers[current_] = std::move(fibers[current_]).resume();
      busy = true;
    }
  }
  current_ = 0;
  if (error) std::rethrow_exception(error);
}

void Interleaving::end_step() {
  fiber& scheduler = schedulers_[current_];
  scheduler = std::move(scheduler).resume();
}

template <typename Visit>
void Interleaving::visit_row(const float* row, const Visit& visit) {
  for (auto& [matrix, holders] : matrices_) {
    const std::span<const float> values = matrix->padded();
    if (std::less()(row, values.data()) || !std::less()(row, values.data() + values.size()))
      continue;
    visit(holders[(row - values.data()) / matrix->stride()],
          matrix->stride() / base::Matrix::kLineFloats);
  }
}

void Interleaving::read(const float* row) {
  const std::uint64_t own = std::uint64_t{1} << current_;
  visit_row(row, [&](std::uint64_t& holders, std::size_t lines) {
    if (holders != 0 && (holders & own) == 0) lines_copied_ += lines;
    holders |= own;
  });
}

void Interleaving::write(const float* row) {
  const std::uint64_t own = std::uint64_t{1} << current_;
  visit_row(row, [&](std::uint64_t& holders, std::size_t lines) {
    if ((holders & ~own) != 0) lines_taken_ += lines;
    holders = own;
  });
}

}  // namespace wordwarp::bench
