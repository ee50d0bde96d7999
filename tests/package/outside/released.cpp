// A program written against the first release's headers. It must always compile and pass as it is.
// Its structs are filled by position, so that a field which is added among the old ones shows.

#include <wordwarp/checkpoint.hpp>
#include <wordwarp/cluster.hpp>
#include <wordwarp/error.hpp>
#include <wordwarp/evaluate.hpp>
#include <wordwarp/phrases.hpp>
#include <wordwarp/serve.hpp>
#include <wordwarp/triples.hpp>

#include <array>
#include <fstream>
#include <iostream>

using namespace wordwarp;

namespace {

std::array<std::string, 1> file_of(const std::string& name, const std::string& text) {
  std::ofstream(name) << text;
  return {name};
}

void print(std::string_view text) { std::cout << text; }

void search(std::span<const std::string> paths, const Context& context) {
  OutputFile file("index", paths);
  const TextOptions text{Tokenization::kWords, false, false, false, SentenceUnit::kLine, "utf-8",
                         InputFormat::kText,   "",    "",    ""};
  Index::build(paths, file, {text, 1 << 26, ""}, context);
  file.commit();
  const Index index = Index::open("index");
  index.verify(context);
  const Query cat{"CAT", false, false, Layer::kWord, "", false, "", "", Span::parse("L1-R1")};
  const Ordering ordering{"R1", "", std::nullopt, 1, 1, SortAlgorithm::kRadix, {Backend::kCpu}};
  std::cout << index.tokens() << ' ' << (index.layers() == std::vector{Layer::kWord}) << ' '
            << Concordance::count(index, cat) << '\n';
  Concordance::search(index, cat, ordering).write(print, {LineFormat::kTsv, 1});

  const ListOptions top{Layer::kWord, false, "", {"a"}, 1, "count", 1, 1 << 26, {Backend::kCpu}};
  for (const List& list : {List::frequencies(index, top), List::ngrams(index, 2, top),
                           List::collocates(index, cat, {{-1, -1}, false}, top),
                           List::dispersion(index, cat, {2, false}, top)}) {
    const ListRows rows = list.fetch(0, 1);
    std::cout << rows.labels[0] << ' ' << rows.values[0] << '\n';
  }
  try {
    Concordance::count(index, {.cql = "[word="});
  } catch (const QueryError& error) {
    std::cout << "column " << error.column() << '\n';
  }
}

void learn(std::span<const std::string> paths, const Context& context) {
  const Corpus corpus = Corpus::read(paths, {{}, 1}, context);
  TrainOptions options{Model::kCbow, 4, 2, 2, 0, 3, 0.05, std::nullopt, 7, {Backend::kCpu}};
  options.batching = Batching::kWindow;
  options.keep_model = true;
  check(options);
  const TrainResult result = train(corpus, options, context);
  OutputFile file("checkpoint");
  result.model->save(file, "mine");
  file.commit();
  const Checkpoint saved = Checkpoint::open("checkpoint");
  const Vectors vectors = saved.vectors();
  std::cout
      << vectors.size() << ' ' << vectors.dim() << ' ' << result.loss.size() << ' ' << saved.notes()
      << ' ' << vectors.nearest(0, 2).size() << ' ' << cluster_words(vectors, {2}).size() << ' '
      << score_similarity(vectors, file_of("pairs", "cat dog 9\ncat the 1\ncat elk 5\n")[0]).scored
      << '\n';
  OutputFile joined("/dev/null");
  const PhraseOptions phrases{{}, Layer::kWord, PhraseScore::kNpmi, {0.9}, 2, "+"};
  std::cout << join_phrases(paths, joined, phrases).at(0).text << '\n';
}

void store_facts() {
  const LoadSummary summary =
      TripleStore::load(file_of("facts.tsv", "cat\teats\tfish\n"), "store", {TripleFormat::kTsv});
  std::cout << summary.added << ' ' << TripleStore::open("store").terms() << '\n';
}

}  // namespace

int main() {
  const Context context{1};
  const auto paths = file_of("text", "the cat sleeps\nthe cat eats\na dog barks\n");
  search(paths, context);
  learn(paths, context);
  store_facts();
  std::cout << (Cluster::join() == nullptr) << '\n';
}
