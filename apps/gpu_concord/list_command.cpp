#include "gpu_concord/list_command.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "base/context.hpp"
#include "common/console.hpp"
#include "common/flag_groups.hpp"
#include "common/json.hpp"
#include "concord/output/format_names.hpp"
#include "device/choose.hpp"
#include "gpu_concord/query_flags.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

/// Of every byte of the list.
std::uint64_t digest(const List& list, const Context& context) {
  std::uint64_t hash = 0;
  list.write(
      [&](std::string_view text) { hash = XXH3_64bits_withSeed(text.data(), text.size(), hash); },
      LineFormat::kTsv, context);
  return hash;
}

}  // namespace

void ListCommand::declare(Flags& flags) {
  declare_own(flags);
  flags.section("List");
  declare_any_layer_flag(flags, options_.layer_name, "What to count");
  if (query() == nullptr)
    flags.toggle("--case-sensitive", options_.case_sensitive, "Count The apart from the");
  declare_where_flag(flags, options_.where);
  flags.text("--stop-list", "FILE", stop_list_, "Words to leave out");
  flags.integer("--min-count", options_.min_count, 0, UINT64_MAX, "Leave out rarer rows");
  flags.text("--sort", "COLUMN", options_.sort,
             "Numbers go from the highest, and words by the alphabet");
  flags.optional_count("--limit", options_.limit, "Keep the first rows");
  source_.declare(flags);
  destination_.declare(flags);
  declare_device_flags(flags, options_.placement);
  if (!runs_on_gpu()) return;
  flags.size("--gpu-memory", options_.gpu_memory_bytes,
             "Use at most this; larger jobs go in pieces");
  flags.toggle("--compare", compare_, "Time the CPU and the GPU; the list goes to --output");
}

void ListCommand::run(const Context& context) {
  std::vector<std::string> inputs = check();
  wordwarp::check(Query{.where = options_.where});
  const bool has_gpu =
      !device::choose_gpus(options_.placement, false, runs_on_gpu() ? Context() : context).empty();
  if (has_gpu && !runs_on_gpu())
    base::tell(context, Severity::kNote,
               "this list is one pass over the text, and runs on the CPU");
  if (compare_ && options_.placement.backend == Backend::kCpu)
    throw UsageError("--compare runs both back ends; leave out --backend cpu");
  source_.complete(context);
  std::ranges::copy(source_.inputs(), std::back_inserter(inputs));
  if (!stop_list_.empty())
    options_.stop_words = read_stop_list(inputs.emplace_back(stop_list_), context);
  destination_.open(inputs, compare_);
  const bool is_capped = destination_.is_for_reading() && !options_.limit;
  if (is_capped) options_.limit = Destination::kLinesOnTerminal;
  if (query() != nullptr) options_.case_sensitive = query()->case_sensitive;
  options_.memory_bytes = source_.options.memory_bytes;

  base::Stopwatch watch;
  const Index index = source_.open(context);
  const Counter count = prepare(index, source_, context);
  std::vector laps{watch.lap()};
  const List list = compare_ ? compare_back_ends(count, context) : count(options_);
  laps.push_back(watch.lap());
  list.write([&](std::string_view text) { destination_.file().write(text); }, destination_.format(),
             context);
  destination_.file().commit();
  laps.push_back(watch.lap());
  base::tell(context, Severity::kInfo, list.method());
  if (is_capped && list.rows() < list.rows_before_limit())
    Destination::tell_of_cap(list.rows(), list.rows_before_limit(), context);
  if (destination_.wants_report()) write_report(index, list, laps, context);
}

List ListCommand::compare_back_ends(const Counter& count, const Context& context) const {
  const auto timed = [&](Backend backend) {
    ListOptions options = options_;
    options.placement = backend == Backend::kCpu ? Placement{backend} : options_.placement;
    options.placement.backend = backend;
    const base::Stopwatch watch;
    List list = count(options);
    print(fmt::format("{:<15}{:>10.4f} s\n", list.backend(), watch.seconds()));
    return list;
  };
  List on_cpu = timed(Backend::kCpu);
  if (const auto why = device::why_no_gpu(options_.placement)) {
    print("no GPU times: " + *why + "\n");
    return on_cpu;
  }
  List on_gpu = timed(Backend::kCuda);
  if (digest(on_cpu, context) != digest(on_gpu, context))
    throw Error(
        "the GPU's list differs from the CPU's; run `gpu_concord selftest` and report its output");
  print("the lists are the same\n");
  return on_gpu;
}

void ListCommand::write_report(const Index& index, const List& list,
                               const std::vector<double>& laps, const Context& context) {
  Json report{{"settings",
               {{"layer", options_.layer_name},
                {"case_sensitive", options_.case_sensitive},
                {"where", options_.where},
                {"min_count", options_.min_count},
                {"sort", options_.sort},
                {"limit", or_null(options_.limit)},
                {"format", name_of(concord::format_names(), destination_.format())},
                {"backend", name_of(backend_names(), options_.placement.backend)},
                {"threads", base::thread_count(context)}}},
              {"backend", list.backend()},
              {"tokens", list.tokens()},
              {"vocabulary", index.vocabulary_size()},
              {"method", list.method()},
              {"rows", list.rows()},
              {"seconds",
               {{"open", laps[0]},
                {"count", laps[1]},
                {"write", laps[2]},
                {"total", whole_run_.seconds()}}}};
  add_process_facts(report);
  destination_.write_report(to_text(report));
}

}  // namespace wordwarp::cli
