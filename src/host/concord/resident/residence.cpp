#include "concord/resident/residence.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/context.hpp"
#include "concord/resident/card.hpp"
#include "device/choose.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::concord {
namespace {

using device::asks_for_gpu;

/// Whether cards that were taken under `held` will do for a job that wants `wanted`.
bool serves(const Hardware& held, const Hardware& wanted) {
  return held.gpu_memory_bytes == wanted.gpu_memory_bytes &&
         (!device::names_devices(wanted.placement) ||
          (held.placement.devices == wanted.placement.devices &&
           held.placement.all_devices == wanted.placement.all_devices));
}

Execution run_on_cpu(const Job& job, std::string reason) {
  job.on_host({});
  return {.reason = std::move(reason)};
}

double upload_seconds(const Cards& cards) {
  double longest = 0;
  for (std::size_t i = 0; i < cards.size(); ++i)
    longest = std::max(longest, cards[i].upload_seconds());
  return longest;
}

}  // namespace

Residence::~Residence() {
  is_closing_ = true;
  if (warming_.valid()) warming_.wait();
}

Residence::Outlook Residence::outlook() {
  const std::scoped_lock lock(mutex_);
  return outlook_;
}

std::uint64_t Residence::gpu_bytes() { return outlook().gpu_bytes; }

Residence::Estimate Residence::estimate(const Job& job, const Hardware& hardware,
                                        const Outlook& seen, const Context& context) const {
  const double forms_bytes = 4 * static_cast<double>(index_->tokens());
  double memory = seen.gpus.empty() ? HUGE_VAL : 0;
  for (const Gpu& gpu : seen.gpus) memory += static_cast<double>(gpu.memory_bytes) / 2;
  memory = std::min(memory, static_cast<double>(hardware.gpu_memory_bytes.value_or(UINT64_MAX)));
  const bool is_started = seen.gpu_bytes > 0 && serves(seen.hardware, hardware);

  Estimate costs{device::seconds_on_cpu(job.size, thread_count(context)),
                 device::seconds_on_gpus(job.size, seen.gpus),
                 is_started ? 0 : device::seconds_to_start_gpu()};
  if (forms_bytes > memory) {
    // The text then crosses the bus for each round of keys that fits.
    const double rounds = 2 + (40 * job.size.key_words / memory);
    costs.on_warm_gpu += device::seconds_to_upload(rounds * forms_bytes);
  } else if (!is_started || !seen.keeps_forms) {
    costs.to_warm += device::seconds_to_upload(forms_bytes);
  }
  return costs;
}

Execution Residence::run(const Job& job, const Hardware& hardware, const Context& context) {
  const Placement& placement = hardware.placement;
  if (placement.backend == Backend::kCpu) {
    device::choose_gpus(placement, false, context);
    return run_on_cpu(job, "the CPU was asked for");
  }
  if (has_other_ranks(context)) {
    const std::string reason = "ranks search and count on their CPUs";
    if (asks_for_gpu(placement)) tell(context, Severity::kNote, "no GPU is used: " + reason);
    return run_on_cpu(job, reason);
  }
  if (!asks_for_gpu(placement)) return run_unasked(job, hardware, context);
  if (!job.obstacle.empty() && !job.host_sorts) {
    tell(context, Severity::kNote, "running on the CPU: " + job.obstacle);
    return run_on_cpu(job, job.obstacle);
  }
  std::string reason = "a GPU was asked for";
  const std::optional<Execution> done = try_cards(job, hardware, context, reason);
  return done ? *done : run_on_cpu(job, reason);
}

Execution Residence::run_unasked(const Job& job, const Hardware& hardware, const Context& context) {
  const Outlook seen = outlook();
  if (!job.obstacle.empty()) return run_on_cpu(job, job.obstacle);
  if (!seen.obstacle.empty()) return run_on_cpu(job, seen.obstacle);
  if (seen.is_warming) return run_on_cpu(job, "the GPU is being warmed for later jobs");
  const Estimate costs = estimate(job, hardware, seen, context);
  std::string reason = costs.describe();
  if (costs.favours_gpu()) {
    if (const std::optional<Execution> done = try_cards(job, hardware, context, reason))
      return *done;
    return run_on_cpu(job, reason);
  }
  const Stopwatch watch;
  Execution done = run_on_cpu(job, reason);
  consider_warming(costs, watch.seconds(), hardware, context);
  return done;
}

void Residence::consider_warming(const Estimate& estimate, double seconds, const Hardware& hardware,
                                 const Context& context) {
  const std::scoped_lock lock(mutex_);
  outlook_.seconds_worked += seconds;
  if (estimate.to_warm == 0 || !Estimate{estimate.on_cpu, estimate.on_warm_gpu, 0}.favours_gpu())
    return;
  outlook_.seconds_forgone += std::max(0.0, seconds - estimate.on_warm_gpu);
  if (warming_.valid() ||
      !device::repays_warming(outlook_.seconds_forgone, outlook_.seconds_worked, estimate.to_warm))
    return;
  outlook_.is_warming = true;
  warming_ = std::async(std::launch::async, [this, hardware, threads = context.threads] {
    std::string obstacle;
    try {
      upload(hardware, {.threads = threads, .is_cancelled = [this] { return is_closing_.load(); }});
    } catch (const std::exception& error) {
      obstacle = error.what();
    }
    const std::scoped_lock done(mutex_);
    outlook_.is_warming = false;
    if (!obstacle.empty()) outlook_.obstacle = obstacle;
  });
}

std::optional<Execution> Residence::try_cards(const Job& job, const Hardware& hardware,
                                              const Context& context, std::string& reason) {
  const std::unique_lock turn = take_turn(context);
  const Stopwatch watch;
  const std::vector<Gpu> gpus = choose(hardware, context);
  if (gpus.empty()) {
    reason = "no GPU is usable";
    return std::nullopt;
  }
  if (!asks_for_gpu(hardware.placement) && !cards_) {
    // The first estimate was for a card that had not been seen.
    const Estimate costs = estimate(job, hardware, {gpus}, context);
    reason = costs.describe();
    if (!costs.favours_gpu()) return std::nullopt;
  }
  const auto give_up = [&](const Error& error) {
    cards_.reset();
    note_cards(reason = error.what());
    if (hardware.placement.backend == Backend::kCuda) throw;
    tell(context, Severity::kNote, "running on the CPU: " + reason);
  };
  try {
    occupy(gpus, hardware);
    const double start_seconds = watch.seconds();
    const double uploaded_before = upload_seconds(*cards_);
    const bool is_done = run_on_cards(job, hardware, context, reason);
    note_cards();
    if (is_done)
      return Execution{gpu_backend_name(), reason, start_seconds,
                       upload_seconds(*cards_) - uploaded_before};
  } catch (const DeviceError& error) {
    give_up(error);
  } catch (const MemoryError& error) {
    give_up(error);
  }
  return std::nullopt;
}

bool Residence::run_on_cards(const Job& job, const Hardware& hardware, const Context& context,
                             std::string& reason) {
  const Cards& cards = *cards_;
  std::string obstacle = job.obstacle;
  if (obstacle.empty()) {
    try {
      cards.run([&] { job.on_cards(cards); });
      return true;
    } catch (const device::NoRoom& error) {
      obstacle = error.what();
    }
  }
  if (!job.host_sorts || !asks_for_gpu(hardware.placement)) {
    tell(context, Severity::kNote, "running on the CPU: " + (reason = obstacle));
    return false;
  }
  reason += "; it only sorted, since " + obstacle;
  device::Workspace& space = cards[0].space();
  cards.run([&] { job.on_host({.gpu = space.gpu(), .workspace = &space}); });
  return true;
}

void Residence::upload(const Hardware& hardware, const Context& context) {
  const std::unique_lock turn = take_turn(context);
  Hardware insistent = hardware;
  insistent.placement.backend = Backend::kCuda;
  try {
    occupy(choose(insistent, context), hardware);
    cards_->upload(context);
  } catch (const Error&) {
    cards_.reset();
    note_cards();
    throw;
  }
  note_cards();
}

void Residence::release() {
  const std::unique_lock turn = take_turn({});
  cards_.reset();
  note_cards();
}

std::unique_lock<std::timed_mutex> Residence::take_turn(const Context& context) {
  std::unique_lock turn(turn_, std::defer_lock);
  while (!turn.try_lock_for(std::chrono::milliseconds(20))) base::throw_if_cancelled(context);
  return turn;
}

std::vector<Gpu> Residence::choose(const Hardware& hardware, const Context& context) {
  if (const Outlook seen = outlook(); cards_ && serves(seen.hardware, hardware)) return seen.gpus;
  cards_.reset();
  note_cards();
  std::vector<Gpu> gpus = device::choose_gpus(hardware.placement, true, context);
  if (gpus.empty()) note_cards("no GPU is usable");
  const std::scoped_lock lock(mutex_);
  return outlook_.gpus = gpus;
}

void Residence::occupy(const std::vector<Gpu>& gpus, const Hardware& hardware) {
  if (cards_) return;
  cards_ = std::make_shared<Cards>(*index_, gpus, hardware.gpu_memory_bytes.value_or(UINT64_MAX));
  const std::scoped_lock lock(mutex_);
  outlook_.hardware = hardware;
}

void Residence::note_cards(std::string obstacle) {
  const std::scoped_lock lock(mutex_);
  outlook_.obstacle = std::move(obstacle);
  outlook_.gpu_bytes = 0;
  outlook_.keeps_forms = cards_ && (*cards_)[0].keeps_forms();
  for (std::size_t i = 0; cards_ && i < cards_->size(); ++i)
    outlook_.gpu_bytes += (*cards_)[i].space().bytes();
}

}  // namespace wordwarp::concord
