#include <fmt/format.h>

#include <algorithm>

#include "common/command_line.hpp"
#include "common/json.hpp"
#include "gpu_concord/commands.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::cli {
namespace {

/// One line's command, with its flags set.
class Step {
 public:
  /// `usual` holds the batch's flags, which are the defaults for those that the line leaves out.
  Step(std::span<const CommandEntry> commands, std::vector<std::string> words, const Options& usual,
       const Context& outer)
      : context_(outer) {
    if (words[0] == "batch" || words[0] == "serve" || words[0] == "selftest")
      throw UsageError(words[0] + " cannot be part of a batch");
    const CommandEntry& entry = take_command(commands, words);
    command_ = entry.make();
    takes_part_ = entry.joins_cluster || is_first_rank(outer);
    if (!entry.joins_cluster) context_.ranks = nullptr;
    declare_flags(flags_, *command_, is_quiet_, context_);
    if (!parse_command_line("gpu_concord", entry.name, entry.summary, words, flags_))
      throw UsageError("--help and --version cannot be part of a batch");
    const auto is_given = [&](const char* name) {
      return flags_.find(name) != nullptr && flags_.is_given(name);
    };
    const bool names_text = is_given("corpus") || is_given("index");
    for (const char* name : {"backend", "devices", "gpu-memory", "corpus", "index"}) {
      const Option* option = usual.find(name);
      if (option->given && flags_.find(name) != nullptr &&
          !(option->names_file() ? names_text : is_given(name)))
        flags_.set(name, *option->given);
    }
    if (!is_quiet_) return;
    context_.on_progress = {};
    context_.on_message = [&outer](Severity severity, std::string_view text) {
      if (severity == Severity::kWarning) tell(outer, severity, text);
    };
  }

  [[nodiscard]] const Options& flags() const { return flags_; }
  void run() const {
    if (takes_part_) command_->run(context_);
  }

 private:
  std::unique_ptr<Command> command_;
  Context context_;
  bool is_quiet_ = false;
  /// Whether this rank runs the command. Only rank 0 runs one that does not join the cluster.
  bool takes_part_ = true;
  Options flags_;
};

/// Runs `work`, and puts `place` in front of the message of any error.
void at_place(const std::string& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const QueryError& error) {
    throw QueryError(place + error.what(), error.column(), error.excerpt());
  } catch (const UsageError& error) {
    throw UsageError(place + error.what());
  } catch (const Error& error) {
    throw Error(place + error.what());
  }
}

class Batch final : public Command {
 public:
  Batch(Process& process, std::vector<CommandEntry> commands)
      : process_(&process), commands_(std::move(commands)) {}

  void declare(Options& flags) override {
    flags_ = &flags;
    flags.texts("file", "FILE", paths_, "A command to a line; - is standard input");
    flags.text("--report", "FILE", report_path_, "Write every command's report as JSON");
    flags.section("Text");
    flags.texts("--corpus", "PATH", corpus_, "For the lines that name no text");
    flags.text("--index", "FILE", index_, "Likewise");
    declare_placement(flags, placement_);
    declare_gpu_memory(flags, gpu_memory_bytes_);
  }

  void run(const Context& context) override {
    if (paths_.size() != 1) throw UsageError("name one file, as in `gpu_concord batch jobs.txt`");
    const Stopwatch watch;
    std::vector<std::string> inputs = corpus_;
    inputs.insert(inputs.end(), {paths_[0], index_});
    const std::string name = paths_[0] == "-" ? "standard input" : paths_[0];
    const std::string text = is_first_rank(context) ? read_text_file(paths_[0], context) : "";
    const std::vector<CommandLine> lines = split_commands(from_first_rank(text, context), name);
    if (lines.empty()) tell(context, Severity::kWarning, name + " holds no command");
    const auto place_of = [&](const CommandLine& line) {
      return fmt::format("{}, line {}: ", name, line.line);
    };
    // All lines are parsed first, so that a mistake in the last is found before any work is done.
    for (const CommandLine& line : lines) {
      at_place(place_of(line),
               [&] { add_inputs(Step(commands_, line.words, *flags_, context).flags(), inputs); });
    }
    std::optional<OutputFile> report_file;
    if (!report_path_.empty() && is_first_rank(context)) report_file.emplace(report_path_, inputs);

    Json report{{"settings", settings_of(*flags_)}, {"commands", Json::array()}};
    for (const CommandLine& line : lines)
      at_place(place_of(line), [&] { report["commands"].push_back(run_line(line, context)); });
    if (!report_file) return;
    report["seconds"] = {{"total", watch.seconds()}};
    add_process_facts(report);
    report_file->write(to_text(report));
    report_file->commit();
  }

 private:
  static void add_inputs(const Options& flags, std::vector<std::string>& inputs) {
    for (const Option& option : flags.all()) {
      if (option.given && option.names_file() && option.name != "temp-dir")
        std::ranges::copy(*option.given, std::back_inserter(inputs));
    }
  }

  Json run_line(const CommandLine& line, const Context& context) {
    const Stopwatch watch;
    Json report;
    process_->report = &report;
    process_->counts_before = emulator_counts().value_or(EmulatorCounts());
    const Step step(commands_, line.words, *flags_, context);
    step.run();
    from_first_rank({}, context);  // Ranks wait, since the next line may read this one's output.
    process_->report = nullptr;
    if (report.is_null()) {
      report = {{"settings", settings_of(step.flags())}, {"seconds", {{"total", watch.seconds()}}}};
      add_process_facts(report, process_->counts_before);
    }
    report["line"] = line.line;
    return report;
  }

  Process* process_;
  std::vector<CommandEntry> commands_;
  const Options* flags_ = nullptr;
  std::vector<std::string> paths_;
  std::string report_path_;
  /// These hold the checked values. Each `Step` takes the flags as typed, and not from here.
  std::vector<std::string> corpus_;
  std::string index_;
  Placement placement_;
  std::optional<std::uint64_t> gpu_memory_bytes_;
};

}  // namespace

CommandEntry batch_command(Process& process, const std::vector<CommandEntry>& commands) {
  return {"batch", "Run a file of commands in one process, which keeps indexes and GPUs warm",
          "  gpu_concord batch jobs.txt --report times.json\n"
          "  gpu_concord batch jobs.txt --index wiki.index --devices 0\n",
          [&process, commands] { return std::make_unique<Batch>(process, commands); }, true};
}

}  // namespace wordwarp::cli
