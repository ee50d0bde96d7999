#include <fmt/core.h>

#include <optional>

#include "common/console.hpp"
#include "common/file_names.hpp"
#include "gpu_triples/commands.hpp"
#include "gpu_triples/store_flags.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class Ask final : public Command {
 public:
  void declare(Options& flags) override {
    flags.texts("query", "SPARQL", typed_, "SELECT ...");
    flags.text("--query-file", "FILE", path_, "Read it from here");
    files_.declare(flags, true);
    flags.choice("--format", format_,
                 {{"auto", std::nullopt},
                  {"text", ResultFormat::kText},
                  {"tsv", ResultFormat::kTsv},
                  {"json", ResultFormat::kJson}},
                 "auto: text on a terminal, json for a .json file, else tsv");
  }

  void run(const Context& context) override {
    if (typed_.size() != (path_.empty() ? 1 : 0))
      throw UsageError("give one query, in quotes or with --query-file; see `gpu_triples --help`");
    const Stopwatch watch;
    if (!format_)
      refuse_foreign_name(files_.output, {".csv", ".xml", ".srx"},
                          "name it .tsv or .json, or give --format");
    files_.open_files({path_}, context);
    if (!format_ && files_.output == "-" && prints_to_a_person()) format_ = ResultFormat::kText;
    if (!format_ && extension_of(files_.output) == ".json") format_ = ResultFormat::kJson;
    const std::string sparql = path_.empty() ? typed_[0] : read_text_file(path_, context);
    const TripleStore store = TripleStore::open(files_.store);
    const std::uint64_t rows =
        store.query(sparql, format_.value_or(ResultFormat::kTsv), files_.sink(), context);
    files_.finish(store,
                  {{"settings", {{"query", sparql}}},
                   {"rows", rows},
                   {"seconds", {{"total", watch.seconds()}}}},
                  context);
  }

 private:
  std::vector<std::string> typed_;
  std::string path_;
  StoreFlags files_;
  std::optional<ResultFormat> format_;
};

class Subgraph final : public Command {
 public:
  void declare(Options& flags) override {
    flags.text("--node", "NODE", node_, "A word, an IRI or a literal");
    flags.integer("--hops", hops_, 0, UINT64_MAX, "The longest path");
    flags.choice("--direction", direction_,
                 {{"both", Direction::kBoth}, {"out", Direction::kOut}, {"in", Direction::kIn}},
                 "out goes from subjects to objects");
    files_.declare(flags, true);
  }

  void run(const Context& context) override {
    if (node_.empty()) throw UsageError("name the node to start from with --node");
    const Stopwatch watch;
    files_.open_files({}, context);
    const TripleStore store = TripleStore::open(files_.store);
    const std::uint64_t rows = store.subgraph(node_, hops_, direction_, files_.sink(), context);
    files_.finish(store,
                  {{"settings", {{"node", node_}, {"hops", hops_}}},
                   {"rows", rows},
                   {"seconds", {{"total", watch.seconds()}}}},
                  context);
  }

 private:
  std::string node_;
  std::uint64_t hops_ = 1;
  Direction direction_ = Direction::kBoth;
  StoreFlags files_;
};

class Export final : public Command {
 public:
  void declare(Options& flags) override {
    files_.declare(flags, true);
    flags.choice("--format", is_chatscript_,
                 {{"auto", std::nullopt}, {"ntriples", false}, {"chatscript", true}},
                 "auto: chatscript for a .top or .tbl file, else ntriples");
  }

  void run(const Context& context) override {
    const Stopwatch watch;
    if (!is_chatscript_)
      refuse_foreign_name(files_.output, {".csv", ".json", ".jsonld", ".rdf", ".xml"},
                          "name it .nt or .top, or give --format");
    files_.open_files({}, context);
    const TripleStore store = TripleStore::open(files_.store);
    Json own = Json::object();
    const std::string extension = extension_of(files_.output);
    if (is_chatscript_.value_or(extension == ".top" || extension == ".tbl")) {
      const auto [concepts, facts, skipped] = store.write_chatscript(files_.sink(), context);
      own = {{"concepts", concepts}, {"facts", facts}, {"skipped", skipped}};
      tell(context, Severity::kInfo,
           fmt::format("wrote {} and {}", count_of(concepts, "concept"), count_of(facts, "fact")));
    } else {
      store.write_ntriples(files_.sink(), context);
    }
    own["seconds"]["total"] = watch.seconds();
    files_.finish(store, own, context);
  }

 private:
  StoreFlags files_;
  std::optional<bool> is_chatscript_;
};

class Verify final : public Command {
 public:
  void declare(Options& flags) override {
    flags.text("--store", "FILE", path_, "The store to check");
  }

  void run(const Context& context) override {
    if (path_.empty()) throw UsageError("name the store with --store");
    const TripleStore store = TripleStore::open(path_);
    store.verify(context);
    print(fmt::format("{} is whole: {}\n", printable(path_), describe(store)));
  }

 private:
  std::string path_;
};

}  // namespace

CommandEntry query_command() {
  return {
      "query", "Answer a SPARQL query from a store",
      "  gpu_triples load facts.ttl --store facts.store\n"
      "  gpu_triples query --store facts.store 'SELECT * { ?s ?p ?o } LIMIT 10'\n"
      "  gpu_triples query --store books.store 'SELECT ?w { :king :similar ?w }' --format json\n",
      make_command<Ask>, true};
}

CommandEntry subgraph_command() {
  return {"subgraph", "Print the triples within some hops of a node",
          "  gpu_triples subgraph --store books.store --node king --hops 2\n",
          make_command<Subgraph>, true};
}

CommandEntry export_command() {
  return {"export", "Write a store as N-Triples, or as ChatScript's concepts and facts",
          "  gpu_triples export --store facts.store --format ntriples | gzip > facts.nt.gz\n"
          "  gpu_triples export --store books.store --format chatscript --output books.top\n",
          make_command<Export>};
}

CommandEntry verify_store_command() {
  return {"verify", "Check every byte of a store", "  gpu_triples verify --store facts.store\n",
          make_command<Verify>};
}

}  // namespace wordwarp::cli
