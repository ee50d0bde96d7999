#include <fmt/format.h>

#include <limits>
#include <optional>

#include "common/console.hpp"
#include "gpu_w2v/commands.hpp"
#include "text/unicode.hpp"
#include "vectors/caseless_index.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::cli {
namespace {

class Similar final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.texts("words", "WORD", words_, "The words to look up");
    flags.section("Query");
    flags.text("--vectors", "FILE", path_, "In word2vec's binary or text format");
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
    std::vector<std::string> unknown;
    for (const std::string& word : words_) {
      if (const std::optional<std::size_t> id = find(vectors, word)) {
        print(list_neighbours(vectors, *id));
      } else {
        unknown.push_back('"' + word + '"');
      }
    }
    if (unknown.empty()) return;
    throw InputError(
        fmt::format("{} has no vector for {}; check the spelling, or train with a lower "
                    "--min-count",
                    path_, fmt::join(unknown, ", ")));
  }

 private:
  std::optional<std::size_t> find(const Vectors& vectors, const std::string& word) {
    if (const std::optional<std::size_t> id = vectors.find(word)) return id;
    if (const auto id = vectors.find(text::to_nfc(word))) return id;
    if (!caseless_) caseless_.emplace(vectors, vectors.size());
    return caseless_->find(word);
  }

  [[nodiscard]] std::string list_neighbours(const Vectors& vectors, std::size_t id) const {
    const std::string word = text::printable(vectors.word(id));
    std::string lines = as_table_ ? "" : word + "\n";
    for (const Neighbour& neighbour : vectors.nearest(id, count_)) {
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
  std::optional<vectors::CaselessIndex> caseless_;
};

}  // namespace

CommandEntry similar_command() {
  return {"similar", "List the nearest neighbours of words",
          "  gpu_w2v similar --vectors text8.bin king paris\n"
          "  gpu_w2v similar --vectors books.vec --top 50 --format tsv saudade\n",
          make_command<Similar>};
}

}  // namespace wordwarp::cli
