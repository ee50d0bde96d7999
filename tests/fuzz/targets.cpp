// libFuzzer's entry. WORDWARP_FUZZ_TARGET chooses the parser; scripts/fuzz runs them all.
// An input may be refused with a `wordwarp::Error`, and anything else is a find.

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>

#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/train.hpp"
#include "wordwarp/triples.hpp"

namespace wordwarp {
namespace {

/// Cancelled after so many polls, since a query may rightly ask for endless work.
Context bounded() {
  return {.threads = 1, .is_cancelled = [polls = 0]() mutable { return ++polls > 2000; }};
}

void ignore(std::string_view /*output*/) {}

std::string file_of(const char* name, std::string_view bytes) {
  std::string path = std::filesystem::temp_directory_path() / (std::to_string(getpid()) + name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void attempt(const std::function<void()>& use) {
  try {
    use();
  } catch (const Error& error) {
    ignore(error.what());
  }
}

void read_as(InputFormat format, const std::string& bytes) {
  const TextOptions text{.tokenization = static_cast<Tokenization>(bytes.size() % 3),
                         .lowercase = bytes.size() % 2 == 0,
                         .format = format};
  Corpus::read(std::array{file_of("text", bytes)}, {text, 1}, bounded());
}

void load_vectors(const std::string& bytes) {
  const Vectors vectors = Vectors::load(file_of("vectors", bytes), {}, bounded());
  static_cast<void>(vectors.vector("unseen"));
  if (vectors.size() > 0) static_cast<void>(vectors.nearest(0, 2));
}

void search(const Index& index, const std::string& cql) {
  Concordance::search(index, {.cql = cql}, {.keys = "R1,L1:freq"}, bounded())
      .write(ignore, {}, bounded());
}

void open_stored(const std::string& bytes) {
  const std::string path = file_of("stored", bytes);
  attempt([&] {
    const Index index = Index::open(path);
    attempt([&] { search(index, R"([lemma="c.*"] []? within s)"); });
    attempt([&] { Concordance::count(index, {.words = "the", .where = "year > 1"}, bounded()); });
    attempt([&] { List::frequencies(index, {}, bounded()).write(ignore); });
    attempt([&] { List::ngrams(index, 2, {}, bounded()).write(ignore); });
    List::collocates(index, {.words = "the"}, {}, {}, bounded()).write(ignore);
  });
  attempt([&] {
    const TripleStore store = TripleStore::open(path);
    attempt([&] {
      store.query("SELECT * { ?s ?p ?o . ?o ?q ?r }", ResultFormat::kJson, ignore, bounded());
    });
    store.write_chatscript(ignore, bounded());
  });
}

/// Layers, regions and the spellings of numbers and dates, which training does not read.
void index_as(InputFormat format, const std::string& bytes) {
  const std::array paths{file_of("text", bytes)};
  const std::string path = file_of("index", {});
  const IndexOptions options{{.tokenization = Tokenization::kWords, .format = format}};
  OutputFile file(path);
  Index::build(paths, file, options, bounded());
  file.commit();
  Index::append(paths, path, options, bounded());
  const Index index = Index::open(path);
  for (const std::string& layer : index.layer_names())
    List::frequencies(index, {.layer_name = layer}, bounded()).write(ignore);
  for (const RegionInfo& region : index.regions(bounded())) {
    attempt([&] { search(index, "[] [] within " + region.name); });
    for (const FieldInfo& field : region.attributes)
      attempt([&] { search(index, "[] :: " + region.name + "_" + field.name + " > 1900"); });
  }
}

void ask_index(const std::string& query) {
  static const Index index = Index::open("tests/formats/1/index");
  attempt([&] { search(index, query); });
  attempt([&] { Concordance::count(index, {.words = query}, bounded()); });
  attempt([&] { List::matches(index, {.cql = query}, {}, {}, bounded()).write(ignore); });
  attempt([&] { Concordance::count(index, {.words = "the", .without = query}, bounded()); });
  Concordance::count(index, {.words = "the", .where = query}, bounded());
}

/// The small languages of options.
void name_fields(const std::string& typed) {
  static const Index index = Index::open("tests/formats/2/index");
  attempt([&] {
    Concordance::search(index, {.words = "*"}, {.keys = typed}, bounded()).write(ignore);
  });
  attempt([&] {
    const List list = List::trend(index, std::array{Query{.words = "the"}}, typed, {}, bounded());
    for (const LineFormat format : {LineFormat::kText, LineFormat::kSvg})
      list.write(ignore, format);
  });
  OutputFile file(file_of("index", {}));
  Index::build(std::array{file_of("a_b-1.txt", "word")}, file, {.name_pattern = typed}, bounded());
}

void read_tables(const std::string& bytes) {
  static const Index index = Index::open("tests/formats/1/index");
  const std::string path = file_of("table.csv", bytes);
  attempt([&] { read_stop_list(path, bounded()); });
  attempt([&] { List::keywords(index, {.frequency_list = path}, {}, bounded()); });
  attempt([&] { Concordance::sort_file(path, {}, {.keys = "R1"}, bounded()); });
  attempt([&] { TripleStore::load(std::array{path}, file_of("store", {}), {}, bounded()); });
  OutputFile file(file_of("index", {}));
  Index::build(std::array{file_of("a.txt", "a b")}, file, {.metadata = path}, bounded());
}

/// The bytes are in turn a tagger, a treebank, text to tag and a grammar.
void use_tagger(const std::string& bytes) {
  static const Tagger stored = Tagger::load("tests/formats/2/tagger");
  static const Index index = Index::open("tests/formats/2/index");
  const std::array paths{file_of("text", bytes)};
  const std::array text{file_of("text.txt", "La bana-mi, zul Dok. Éa.")};
  attempt([&] { Tagger::load(paths[0], bounded()).write_conllu(text, {}, ignore, {}, bounded()); });
  attempt([&] {
    static_cast<void>(Tagger::train(paths, {}, bounded()).evaluate(paths, {}, bounded()));
  });
  attempt([&] { stored.write_conllu(paths, {}, ignore, {}, bounded()); });
  List::sketch(index, {{"cat"}, "", paths[0]}, {}, bounded()).write(ignore);
}

void set_options(const std::string& typed) {
  TrainOptions training;
  CorpusOptions corpus;
  LinesRequest lines;
  std::array<Options, 2> groups;
  declare_training(groups[0], training);
  declare_corpus(groups[0], corpus);
  lines.declare(groups[1]);
  for (Options& options : groups) {
    for (const Option& option : options.all()) attempt([&] { options.set(option.name, {typed}); });
  }
  ignore(respell(typed,
                 [](const std::string& name, const std::string& value) { return name + value; }));
}

void ask_store(const std::string& query) {
  static const TripleStore store = TripleStore::open("tests/formats/1/store");
  store.query(query, static_cast<ResultFormat>(query.size() % 3), ignore, bounded());
}

void load_triples(const std::string& bytes) {
  const std::string store = file_of("store", {});
  const StoreOptions options{static_cast<TripleFormat>(bytes.size() % 4)};
  TripleStore::load(std::array{file_of("triples", bytes)}, store, options, bounded());
}

}  // namespace
}  // namespace wordwarp

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace wordwarp;
  static const std::map<std::string, std::function<void(const std::string&)>> targets{
      {"text", std::bind_front(read_as, InputFormat::kAuto)},
      {"csv", std::bind_front(read_as, InputFormat::kCsv)},
      {"json", std::bind_front(read_as, InputFormat::kJsonLines)},
      {"html", std::bind_front(read_as, InputFormat::kHtml)},
      {"subtitles", std::bind_front(read_as, InputFormat::kSubtitles)},
      {"epub", std::bind_front(read_as, InputFormat::kEpub)},
      {"tables", read_tables},
      {"conllu", std::bind_front(read_as, InputFormat::kConllu)},
      {"annotated", std::bind_front(index_as, InputFormat::kAuto)},
      {"tei", std::bind_front(index_as, InputFormat::kXml)},
      {"vectors", load_vectors},
      {"container", open_stored},
      {"cql", ask_index},
      {"fields", name_fields},
      {"tagger", use_tagger},
      {"options", set_options},
      {"batch", [](const std::string& bytes) { split_commands(bytes, "jobs"); }},
      {"sparql", ask_store},
      {"triples", load_triples}};
  const char* name = std::getenv("WORDWARP_FUZZ_TARGET");
  attempt([&] { targets.at(name != nullptr ? name : "text")({data, size}); });
  return 0;
}
