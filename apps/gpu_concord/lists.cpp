#include <fmt/core.h>
#include <xxhash.h>

#include "common/console.hpp"
#include "common/json.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/destination.hpp"
#include "gpu_concord/source.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::cli {
namespace {

/// Hashes the list as it is written in TSV.
std::uint64_t digest(const List& list, const Context& context) {
  std::uint64_t hash = 0;
  list.write(
      [&](std::string_view text) { hash = XXH3_64bits_withSeed(text.data(), text.size(), hash); },
      LineFormat::kTsv, context);
  return hash;
}

/// Times both back ends and checks that they agree. Returns the GPU's list, or else the CPU's.
List compare_back_ends(const ListRequest& request, const Index& index, const Context& context,
                       std::optional<GpuTimes>& times) {
  // Holds the CPU's latest list, and then the GPU's.
  std::vector<List> lists;
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  const auto job = [&](const Placement& placement) {
    ListRequest placed = request;
    placed.list.placement = placement;
    const bool is_first = lists.size() == (placement.backend == Backend::kCpu ? 0 : 1);
    if (!is_first) lists.pop_back();
    lists.push_back(placed.make(index, is_first ? context : quiet));
    return lists.back().execution();
  };
  print(times.emplace(time_back_ends(&index, request.list.placement, job)).table());
  if (lists.back().backend() == "cpu") return lists.back();
  if (digest(lists[0], context) != digest(lists[1], context))
    throw Error(
        "the GPU's list differs from the CPU's; run `gpu_concord selftest` and report its output");
  print("the lists are the same\n");
  return lists[1];
}

class ListCommand final : public Command {
 public:
  ListCommand(const std::string& name, Process& process)
      : process_(&process), request_(name), destination_(LineFormat::kTsv, process) {}

  void declare(Options& flags) override {
    flags_ = &flags;
    request_.declare(flags);
    source_.declare(flags);
    destination_.declare(flags);
    declare_placement(flags, request_.list.placement);
    declare_gpu_memory(flags, request_.list.gpu_memory_bytes);
    flags.toggle("--compare", compare_,
                 "Time the CPU, and the GPU cold and warm; the list goes to --output");
  }

  void run(const Context& context) override {
    prepare(context);
    const bool is_capped = destination_.is_for_reading() && !request_.list.limit;
    if (is_capped)
      request_.list.limit =
          request_.kind().limit_for_reading.value_or(Destination::kLinesOnTerminal);

    Stopwatch watch;
    request_.load_files(context);
    const Index index = process_->share(source_.open(context));
    request_.reference = source_.open_reference(request_.reference_paths, index, context);
    if (auto& other = request_.reference.index) other = process_->share(*other);
    Json seconds{{"open", watch.lap()}};
    const List list = compare_ ? compare_back_ends(request_, index, context, times_)
                               : request_.make(index, context);
    if (!is_first_rank(context)) return;
    seconds["count"] = watch.lap();
    list.write([&](std::string_view text) { destination_.file().write(text); },
               destination_.format(), context);
    destination_.file().commit();
    seconds["write"] = watch.lap();
    seconds["total"] = whole_run_.seconds();
    tell(context, Severity::kInfo, list.method());
    if (is_capped && list.rows() < list.rows_before_limit())
      Destination::tell_of_cap(list.rows(), list.rows_before_limit(), context);
    if (destination_.wants_report()) write_report(index, list, seconds);
  }

 private:
  /// Refuses bad options and destinations, before any work.
  void prepare(const Context& context) {
    request_.check(context);
    if (compare_ && request_.list.placement.backend == Backend::kCpu)
      throw UsageError("--compare runs both back ends; leave out --backend cpu");
    source_.complete(context, request_.list.locale);
    std::vector<std::string> inputs = source_.inputs();
    inputs.insert(inputs.end(), {request_.stop_list, request_.search.vectors_file});
    std::ranges::copy(request_.reference_paths, std::back_inserter(inputs));
    destination_.open(inputs, compare_, context);
    request_.list.memory_bytes = source_.options.memory_bytes;
  }

  void write_report(const Index& index, const List& list, const Json& seconds) {
    Json report{{"settings", settings_of(*flags_)},
                {"backend", nullptr},
                {"tokens", list.tokens()},
                {"vocabulary", index.vocabulary_size()},
                {"method", list.method()},
                {"rows", list.rows()},
                {"seconds", seconds}};
    destination_.write_report(std::move(report), list.execution(), times_);
  }

  Stopwatch whole_run_;
  const Options* flags_ = nullptr;
  Process* process_;
  ListRequest request_;
  Source source_;
  Destination destination_;
  std::optional<GpuTimes> times_;
  bool compare_ = false;
};

}  // namespace

std::vector<CommandEntry> list_commands(Process& process) {
  std::vector<CommandEntry> commands;
  for (const ListKind& kind : ListRequest::kinds()) {
    commands.push_back(
        {kind.name, kind.summary, kind.examples,
         [&process, name = kind.name] { return std::make_unique<ListCommand>(name, process); },
         true});
  }
  return commands;
}

}  // namespace wordwarp::cli
