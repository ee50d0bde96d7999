// Times each corpus job on the CPU and on a GPU, cold and warm, on made-up text of several lengths.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "common/console.hpp"
#include "common/gpu_times.hpp"
#include "common/program.hpp"
#include "io/descriptor.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/lists.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kTokensPerFile = 100'000;

/// Zipfian over two million words, of which `the` is 5% and `of` 3%. Half of the words follow from
/// the one before, so that n-grams repeat.
std::string made_up_text(std::uint64_t seed, std::uint64_t tokens) {
  std::string text;
  std::uint64_t rank = 0;
  for (std::uint64_t at = 0; at < tokens; ++at) {
    std::uint64_t draw = base::random_bits(base::random_bits(0, seed), at);
    if (draw % 2 == 0) draw = base::random_bits(rank, draw % 128);
    rank = static_cast<std::uint64_t>(std::exp2(10.5F * (base::signed_unit(draw) + 1)));
    if (rank <= 2) text += rank == 1 ? "the" : "of";
    for (std::uint64_t rest = rank > 2 ? rank : 0; rest > 0; rest /= 20)
      text += "abcdghijklmnpqrsuvwy"[rest % 20];
    text += at % 20 == 19 ? '\n' : ' ';
  }
  return text;
}

Index made_up_index(const fs::path& folder, std::uint64_t tokens, const Context& context) {
  fs::create_directories(folder / "text");
  base::parallel_ranges(tokens, kTokensPerFile, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          std::ofstream(folder / "text" / fmt::format("{:012}.txt", begin))
                              << made_up_text(begin, end - begin);
                        });
  OutputFile file(folder / "index");
  Index::build(std::array{(folder / "text").string()}, file, {}, context);
  file.commit();
  Index index = Index::open(folder / "index");
  fs::remove_all(folder);
  return index;
}

struct Answer {
  Execution execution;
  std::size_t digest;
  /// Of a whole sort, without its search and its transfers.
  double lines_per_second = 0;
};

using Job = std::function<Answer(const Index&, const Placement&, const Context&)>;

Job lines(const Query& query, const Ordering& ordering) {
  return [=](const Index& index, const Placement& placement, const Context& context) {
    Ordering placed = ordering;
    placed.placement = placement;
    const Concordance found = Concordance::search(index, query, placed, context);
    std::string cells = std::to_string(found.hits());
    for (std::uint64_t row = 0; row < found.lines(); row += (found.lines() / 100) + 1)
      found.for_each_row(row, 1, {}, [&](auto own) { cells.append(own[0]).append(own[1]); });
    return Answer{found.execution(), std::hash<std::string>()(cells),
                  ordering.limit ? 0 : static_cast<double>(found.lines()) / found.sort_seconds()};
  };
}

Job list(const std::function<List(const Index&, const ListOptions&, const Context&)>& make) {
  return [=](const Index& index, const Placement& placement, const Context& context) {
    const List made =
        make(index, {.limit = 100, .memory_bytes = 8ULL << 30, .placement = placement}, context);
    std::string text;
    made.write([&](std::string_view more) { text += more; });
    return Answer{made.execution(), std::hash<std::string>()(text)};
  };
}

std::vector<std::pair<std::string, Job>> all_jobs() {
  const Query the{.words = "the"};
  return {{"first page of `the`, sorted", lines(the, {.keys = "R1-R10", .limit = 100})},
          {"all of `the`, sorted", lines(the, {.keys = "R1-R10"})},
          {"a gapped query, counted", lines({.cql = R"("the" []{0,3} "of")"}, {.limit = 0})},
          {"top trigrams", list([](auto& index, auto& options, auto& context) {
             return List::ngrams(index, 3, options, context);
           })},
          {"top collocates of `the`", list([=](auto& index, auto& options, auto& context) {
             return List::collocates(index, the, {}, options, context);
           })},
          {"top words", list(List::frequencies)},
          {"`the` by document", list([=](auto& index, auto& options, auto& context) {
             return List::dispersion(index, the, {.are_listed = true}, options, context);
           })}};
}

class CorpusJobs final : public cli::Command {
 public:
  void declare(Options& flags) override {
    flags.custom(
        "--tokens", "N,N,...",
        [this](const std::string& typed) {
          sizes_.clear();
          for (const std::string& size : split_at_commas(typed))
            sizes_.push_back(parse_integer("each of --tokens", size, 1000, std::uint64_t{1} << 36));
        },
        "The lengths of the text [16000000,160000000,1000000000]");
    flags.real("--seconds", seconds_, "A length that would end later than this is left out");
    flags.text("--plot", "FILE", plot_, "The warm GPU's speed against the CPU's, as SVG");
    declare_placement(flags, placement_);
  }

  void run(const Context& context) override {
    const Stopwatch watch;
    OutputFile plot(plot_);
    const std::optional<std::string> obstacle = why_no_gpu(placement_);
    driver_seconds_ = watch.seconds();
    cli::print(fmt::format("{} of {}; {}\n", count_of(thread_count(context), "thread"),
                           processor_name(),
                           obstacle ? "no GPU times: " + *obstacle : gpu_backend_name()));
    const fs::path folder = io::temporary_name(io::temporary_folder(context.temp_directory));
    const std::unique_ptr<const fs::path, void (*)(const fs::path*)> remover(
        &folder, [](const fs::path* path) {
          std::error_code ignored;
          fs::remove_all(*path, ignored);
        });
    double seconds_per_token = 0;
    for (const std::uint64_t tokens : sizes_) {
      const double started = watch.seconds();
      if (started + (seconds_per_token * static_cast<double>(tokens)) > seconds_) {
        cli::print(fmt::format("\n{}: left out, for want of time\n", count_of(tokens, "token")));
      } else if (fs::space(folder.parent_path()).available < 20 * tokens) {
        cli::print(fmt::format("\n{}: left out, for want of {} in --temp-dir\n",
                               count_of(tokens, "token"), format_bytes(20 * tokens)));
      } else {
        time_jobs(made_up_index(folder, tokens, context), context);
        seconds_per_token = (watch.seconds() - started) / static_cast<double>(tokens);
      }
    }
    if (chart_.series.empty()) return;
    chart_.title = fmt::format("A warm GPU ({}) against {}", gpu_backend_name(),
                               count_of(thread_count(context), "CPU thread"));
    plot.write(draw_curves(chart_));
    plot.commit();
    cli::print("\nwrote " + plot_ + "\n");
  }

 private:
  void time_jobs(const Index& index, const Context& context) {
    cli::print(fmt::format("\n{:<28}{:>9}{:>9}{:>9}{:>9}{:>9}{:>9}{:>11}\n",
                           count_of(index.tokens(), "token"), "CPU s", "start-up", "upload", "cold",
                           "warm", "speed", "pays after"));
    for (const auto& [name, job] : all_jobs()) time_job(name, job, index, context);
  }

  void time_job(const std::string& name, const Job& job, const Index& index,
                const Context& context) {
    const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
    std::vector<Answer> answers;
    cli::GpuTimes times = cli::time_back_ends(&index, placement_, [&](const Placement& placement) {
      return answers.emplace_back(job(index, placement, quiet)).execution;
    });
    if (std::ranges::count(answers, answers[0].digest, &Answer::digest) != std::ssize(answers))
      throw Error(name + ": the answers differ; run `gpu_concord selftest` and report its output");
    if (!times.obstacle.empty())
      return cli::print(fmt::format("{:<28}{:>9.4f}\n", name, times.cpu));

    // The driver starts only once in a process, and a cold job would pay for that too.
    first_start_up_ = first_start_up_.value_or(driver_seconds_ + times.start_up);
    const double unpaid = std::max(0.0, *first_start_up_ - times.start_up);
    times.start_up += unpaid;
    times.cold += unpaid;
    const std::optional<std::uint64_t> queries = times.queries_to_repay();
    cli::print(fmt::format("{:<28}{:>9.4f}{:>9.4f}{:>9.4f}{:>9.4f}{:>9.4f}{:>8.1f}x{:>11}\n", name,
                           times.cpu, times.start_up, times.upload, times.cold, times.warm,
                           times.cpu / times.warm, queries ? format_count(*queries) : "never"));
    if (answers.back().lines_per_second > 0) {
      cli::print(fmt::format("  the sort alone: {:.1f} M lines/s, and {:.1f} M on the CPU\n",
                             answers.back().lines_per_second / 1e6,
                             answers[1].lines_per_second / 1e6));
    }
    auto series = std::ranges::find(chart_.series, name, &ChartSeries::name);
    if (series == chart_.series.end()) series = chart_.series.insert(series, {name});
    series->points.push_back({static_cast<double>(index.tokens()) / 1e6, times.cpu / times.warm});
  }

  std::vector<std::uint64_t> sizes_{16'000'000, 160'000'000, 1'000'000'000};
  double seconds_ = 3600;
  std::string plot_ = "gpu-corpus.svg";
  Placement placement_;
  double driver_seconds_ = 0;
  std::optional<double> first_start_up_;
  Chart chart_{.x = {"millions of tokens", true}, .y = {"times as fast as the CPU", true}};
};

}  // namespace
}  // namespace wordwarp::bench

int main(int argc, char** argv) {
  using namespace wordwarp;
  const std::array commands{cli::CommandEntry{"run", "Time corpus jobs on the GPU beside the CPU",
                                              "  gpu_corpus --tokens 16000000,160000000\n",
                                              cli::make_command<bench::CorpusJobs>}};
  return cli::run_program("gpu_corpus", commands, argc, argv);
}
