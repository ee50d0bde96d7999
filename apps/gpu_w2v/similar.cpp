#include <numeric>

#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/queries.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class Similar final : public Command {
 public:
  void declare(Options& flags) override {
    queries_.declare(flags, "The words to look up");
    flags.toggle("--all", all_, "Look up every word of the vocabulary");
    declare_placement(flags, placement_);
  }

  void run(const Context& context) override {
    if (all_ && !(queries_.words.empty() && queries_.file.empty()))
      throw UsageError("--all takes no words and no --file");
    const Vectors vectors = queries_.start("word\tneighbour\tcosine\n", context);
    WordLookup lookup(vectors, queries_.source.path);
    if (all_) {
      std::vector<std::size_t> ids(vectors.size());
      std::iota(ids.begin(), ids.end(), 0);
      list(vectors, ids, context);
    } else {
      queries_.for_each(
          false, lookup,
          [&](std::span<const std::string> words) { answer(vectors, lookup, words, context); },
          context);
    }
    queries_.finish(lookup);
  }

 private:
  /// Consecutive words of the vocabulary share one search. An unseen word needs its own.
  void answer(const Vectors& vectors, WordLookup& lookup, std::span<const std::string> words,
              const Context& context) {
    std::vector<std::size_t> ids;
    for (const std::string& word : words) {
      const std::optional<WordLookup::Found> found = lookup.find(word);
      if (!found) continue;
      if (found->id) {
        ids.push_back(*found->id);
        continue;
      }
      list(vectors, std::exchange(ids, {}), context);
      const std::string shown = printable(found->word);
      queries_.write(shown, shown + " (unseen, from its n-grams)", vectors,
                     search(vectors, {{found->vector}}, queries_.count, context));
    }
    list(vectors, ids, context);
  }

  void list(const Vectors& vectors, std::span<const std::size_t> ids, const Context& context) {
    if (ids.empty()) return;
    const auto write = [&](std::size_t id, std::span<const Neighbour> found) {
      const std::string shown = printable(vectors.word(id));
      queries_.write(shown, shown, vectors, found);
    };
    list_neighbours(vectors, ids, {queries_.count, placement_}, write, context);
  }

  Queries queries_;
  bool all_ = false;
  Placement placement_;
};

}  // namespace

CommandEntry similar_command() {
  return {"similar", "List the nearest neighbours of words",
          "  gpu_w2v similar --vectors text8.bin king paris\n"
          "  gpu_w2v similar --vectors books.vec\n"
          "  gpu_w2v similar --vectors text8.bin --all --format tsv --output neighbours.tsv\n",
          make_command<Similar>};
}

}  // namespace wordwarp::cli
