#include "tune/space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/random.hpp"
#include "train/model/workload.hpp"
#include "train/options.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::tuning {
namespace {

/// Empty for a parameter that is a number.
Names<int> value_names(Parameter parameter) {
  Names<int> names;
  const auto add = [&](const auto& typed) {
    for (const auto& [name, value] : typed) names.emplace_back(name, static_cast<int>(value));
  };
  if (parameter == kBatching) {
    Names<Batching> batchings = training::batching_names();
    std::erase_if(batchings, [](const auto& named) { return named.second == Batching::kAuto; });
    add(batchings);
  }
  if (parameter == kKernel) add(training::kernel_names());
  if (parameter == kBackend) add(Names<Backend>{{"cpu", Backend::kCpu}, {"cuda", Backend::kCuda}});
  return names;
}

Batching first_batching(const TrainOptions& options, bool has_gpu) {
  if (options.batching != Batching::kAuto) return options.batching;
  return has_gpu ? fastest_gpu_batching(options) : training::fastest_cpu_batching(options);
}

}  // namespace

Names<Parameter> parameter_names() {
  return {{"threads", kThreads},  {"batching", kBatching}, {"kernel", kKernel},
          {"backend", kBackend},  {"dim", kDim},           {"window", kWindow},
          {"negative", kNegative}};
}

std::string spell(Parameter parameter, int value) {
  const Names<int> names = value_names(parameter);
  return names.empty() ? std::to_string(value) : name_of(names, value);
}

int parse_value(Parameter parameter, const std::string& typed) {
  const Names<int> names = value_names(parameter);
  for (const auto& [name, value] : names) {
    if (name == typed) return value;
  }
  int value = -1;
  const char* end = typed.data() + typed.size();
  if (names.empty() && std::from_chars(typed.data(), end, value).ptr == end &&
      value >= (parameter == kNegative ? 0 : 1) && value <= 4096)
    return value;
  throw UsageError(fmt::format("--{} cannot be \"{}\"; see `gpu_w2v --help`",
                               name_of(parameter_names(), parameter), typed));
}

Space::Space(TrainOptions given, unsigned most_threads, bool has_gpu)
    : options_(std::move(given)),
      given_{static_cast<int>(most_threads),
             static_cast<int>(first_batching(options_, has_gpu)),
             static_cast<int>(options_.kernel),
             static_cast<int>(has_gpu ? Backend::kCuda : Backend::kCpu),
             options_.dim,
             options_.window,
             options_.negative} {
  for (std::size_t i = 0; i < kParameters; ++i) values_.at(i) = {given_.at(i)};
  widen(kThreads);
  widen(kBatching);
  if (!has_gpu) return;
  widen(kKernel);
  widen(kBackend);
}

void Space::widen(Parameter parameter) {
  std::set<int> values{given_[parameter]};
  for (const auto& [name, value] : value_names(parameter)) values.insert(value);
  for (int threads = given_[kThreads]; parameter == kThreads && 8 * threads >= given_[kThreads];
       threads /= 2)
    values.insert(threads);
  if (parameter == kDim) values.insert({32, 48, 64, 96, 128, 192, 256, 300, 384});
  if (parameter == kWindow) values.insert({2, 3, 4, 5, 6, 8, 10, 12});
  // A step takes six output rows at a time.
  if (parameter == kNegative) values.insert({2, 3, 5, 8, 11, 15, 17});
  values_.at(parameter) = {values.begin(), values.end()};
}

void Space::lock(Parameter parameter, int value) {
  values_.at(parameter) = {value};
  given_[parameter] = value;
}

TrainOptions Space::options_for(const Setting& setting) const {
  TrainOptions options = options_;
  options.batching = static_cast<Batching>(setting[kBatching]);
  options.kernel = static_cast<Kernel>(setting[kKernel]);
  options.placement.backend = static_cast<Backend>(setting[kBackend]);
  if (options.placement.backend == Backend::kCpu) options.placement = {Backend::kCpu};
  options.dim = setting[kDim];
  options.window = setting[kWindow];
  options.negative = setting[kNegative];
  return options;
}

bool Space::allows(const Setting& setting) const {
  if (setting[kBackend] == static_cast<int>(Backend::kCuda) &&
      setting[kThreads] != given_[kThreads])
    return false;
  try {
    check_options(options_for(setting));
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

std::vector<Setting> Space::sample(std::size_t count) const {
  std::vector<Setting> settings;
  std::uint64_t draws = 0;
  for (Setting setting = given_; settings.size() < count && draws < 20'000;) {
    if (std::ranges::count(settings, setting) == 0 && allows(setting)) settings.push_back(setting);
    for (std::size_t i = 0; i < kParameters; ++i) {
      const auto size = static_cast<std::uint32_t>(values(i).size());
      setting.at(i) = values(i)[base::below(base::random_bits(options_.seed, draws++), size)];
    }
  }
  if (settings.empty()) check_options(options_for(given_));
  return settings;
}

}  // namespace wordwarp::tuning
