#include <fmt/format.h>

#include <limits>

#include "common/console.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/word_lookup.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::cli {
namespace {

class Similar final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.texts("words", "WORD", words_, "The words to look up");
    flags.section("Query");
    flags.text("--vectors", "FILE", path_, "In word2vec's or fastText's format");
    flags.integer("-n,--top", count_, 1, std::numeric_limits<std::uint32_t>::max(),
                  "Neighbours for each word");
    flags.choice("--format", as_table_, {{"text", false}, {"tsv", true}}, "For people or programs");
  }

  void run(const Context& context) override {
    if (path_.empty() || words_.empty()) {
      throw UsageError("give a file and a word, as in `gpu_w2v similar --vectors text8.bin king`");
    }
    const Vectors vectors = Vectors::load(path_, context);
    if (as_table_) print("word\tneighbour\tcosine\n");
    WordLookup lookup(vectors, path_);
    for (const std::string& word : words_) {
      if (const auto found = lookup.find(word)) print(list_neighbours(vectors, *found));
    }
    lookup.throw_if_any_unknown();
  }

 private:
  [[nodiscard]] std::string list_neighbours(const Vectors& vectors,
                                            const WordLookup::Found& found) const {
    const std::string word = text::printable(found.word);
    std::string lines = as_table_ ? "" : word + (found.id ? "\n" : " (unseen, from its n-grams)\n");
    for (const Neighbour& neighbour :
         found.id ? vectors.nearest(*found.id, count_) : vectors.nearest_to(found.vector, count_)) {
      const std::string other = text::printable(vectors.word(neighbour.id));
      lines += as_table_ ? fmt::format("{}\t{}\t{:.6f}\n", word, other, neighbour.cosine)
                         : fmt::format("  {:<24} {:6.3f}\n", other, neighbour.cosine);
    }
    return lines;
  }

  std::string path_;
  std::vector<std::string> words_;
  std::size_t count_ = 10;
  bool as_table_ = false;
};

}  // namespace

CommandEntry similar_command() {
  return {"similar", "List the nearest neighbours of words",
          "  gpu_w2v similar --vectors text8.bin king paris\n"
          "  gpu_w2v similar --vectors books.vec --top 50 --format tsv saudade\n",
          make_command<Similar>};
}

}  // namespace wordwarp::cli
