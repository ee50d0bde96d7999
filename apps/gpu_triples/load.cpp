#include <fmt/core.h>

#include <limits>

#include "common/console.hpp"
#include "gpu_triples/commands.hpp"
#include "gpu_triples/store_flags.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

std::string comparison_table(const LoadSummary& summary) {
  std::string table = fmt::format("{:<26}{:>15}", "phase", "cpu");
  if (summary.cpu_sort_seconds) table += fmt::format("{:>15}", summary.backend);
  const auto add_row = [&](std::string_view phase, double on_cpu, double on_gpu) {
    table += fmt::format("\n{:<26}{:>13.3f} s", phase, on_cpu);
    if (summary.cpu_sort_seconds) table += fmt::format("{:>13.3f} s", on_gpu);
  };
  const double reading = summary.read_seconds + summary.dictionary_seconds;
  add_row("read (once, on the CPU)", reading, reading);
  add_row("sort, with transfers", summary.cpu_sort_seconds.value_or(summary.sort_seconds),
          summary.sort_seconds);
  add_row("write (once)", summary.write_seconds, summary.write_seconds);
  return table + '\n';
}

/// What the two commands that add to a store share.
class Adding : public Command {
 protected:
  void declare_store(Options& flags) {
    files_.declare(flags, false);
    flags.size("--memory", options_.memory_bytes, "For sorting, beside the distinct terms [1G]");
    declare_placement(flags, options_.placement);
    flags.size("--gpu-memory", options_.gpu_memory_bytes,
               "Use no more of the GPU's [all that is free]");
    flags.toggle("--compare", options_.compare,
                 "Sort on the CPU and on the GPU, and print both times");
  }

  void add(const std::vector<std::string>& inputs, const Context& context,
           const std::function<LoadSummary(const std::string&, const StoreOptions&)>& load) {
    const Stopwatch watch;
    files_.open_files(inputs, context);
    const LoadSummary summary = load(files_.store, options_);
    if (!is_first_rank(context)) return;
    const TripleStore store = TripleStore::open(files_.store);
    if (options_.compare) print(comparison_table(summary));
    const Json seconds{{"read", summary.read_seconds},
                       {"dictionary", summary.dictionary_seconds},
                       {"sort", summary.sort_seconds},
                       {"write", summary.write_seconds},
                       {"total", watch.seconds()}};
    files_.finish(store,
                  {{"settings", {{"inputs", inputs}, {"memory", options_.memory_bytes}}},
                   {"backend", summary.backend},
                   {"read", summary.read},
                   {"added", summary.added},
                   {"seconds", seconds}},
                  context);
    tell(context, Severity::kInfo,
         fmt::format("added {} of {} in {:.2f} s; {} has {}", format_count(summary.added),
                     count_of(summary.read, "triple"), watch.seconds(), files_.store,
                     describe(store)));
  }

  StoreOptions& options() { return options_; }

 private:
  StoreFlags files_;
  StoreOptions options_;
};

class Load final : public Adding {
 public:
  void declare(Options& flags) override {
    flags.texts("files", "FILE", paths_, "Files, folders, archives, or - for standard input");
    flags.choice("--input-format", options().format,
                 {{"auto", TripleFormat::kAuto},
                  {"ntriples", TripleFormat::kNTriples},
                  {"turtle", TripleFormat::kTurtle},
                  {"tsv", TripleFormat::kTsv}},
                 "auto goes by each file's name and first lines");
    flags.text("--encoding", "NAME", options().encoding,
               "Such as koi8-r [UTF-8, UTF-16 or Windows-1252, detected]");
    declare_store(flags);
  }

  void run(const Context& context) override {
    add(paths_, context, [&](const std::string& store, const StoreOptions& chosen) {
      return TripleStore::load(paths_, store, chosen, context);
    });
  }

 private:
  std::vector<std::string> paths_;
};

class FromVectors final : public Adding {
 public:
  void declare(Options& flags) override {
    constexpr std::uint64_t kMost = std::numeric_limits<int>::max();
    flags.text("--vectors", "FILE", path_, "word2vec, GloVe or fastText");
    flags.integer("--most-frequent", loading_.limit, 1, kMost, "Use only this many words [all]");
    flags.text("--vectors-encoding", "NAME", loading_.encoding, "Of the words [UTF-8]");
    flags.integer("--neighbours", facts_.neighbours, 0, kMost,
                  "Triples `:word :similar :other` for each word");
    flags.real("--min-cosine", facts_.min_cosine, "Leave out neighbours that are further [0]");
    flags.integer("--clusters", facts_.clusters, 0, UINT64_MAX,
                  "Sets of words, as `:word :member :cluster_X` [one for 50 words]");
    flags.integer("--seed", facts_.seed, 0, UINT64_MAX, "For the clusters");
    declare_store(flags);
  }

  void run(const Context& context) override {
    if (path_.empty()) throw UsageError("name the vectors with --vectors");
    add({path_}, context, [&](const std::string& store, const StoreOptions& chosen) {
      return TripleStore::load(Vectors::load(path_, loading_, context), facts_, store, chosen,
                               context);
    });
  }

 private:
  std::string path_;
  LoadOptions loading_;
  VectorFacts facts_;
};

}  // namespace

CommandEntry load_command() {
  return {"load", "Make a store from N-Triples, Turtle or TSV, or add to one",
          "  gpu_triples load facts.nt.gz more.ttl --store facts.store\n"
          "  mpirun -n 4 gpu_triples load dump/ --store facts.store --memory 4G\n",
          make_command<Load>, true};
}

CommandEntry from_vectors_command() {
  return {
      "from-vectors", "Add each word's nearest neighbours and cluster to a store",
      "  gpu_triples from-vectors --vectors books.bin --store books.store --most-frequent 20000\n",
      make_command<FromVectors>};
}

}  // namespace wordwarp::cli
