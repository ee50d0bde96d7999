#include <fmt/format.h>

#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/queries.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

/// `most` is 4 for a line, since a test file adds the expected answer as a fourth word.
void require_three(std::span<const std::string> words, std::size_t most) {
  if (words.size() >= 3 && words.size() <= most) return;
  throw UsageError(fmt::format("an analogy is three words, as in `man king woman`; not \"{:.200}\"",
                               printable(fmt::to_string(fmt::join(words, " ")))));
}

class Analogy final : public Command {
 public:
  void declare(Options& flags) override {
    queries_.declare(flags, "A is to B as C is to the answer");
    declare_rule_flag(flags, rule_);
  }

  void run(const Context& context) override {
    if (!queries_.words.empty()) require_three(queries_.words, 3);
    const Vectors vectors = queries_.start("a\tb\tc\tanswer\tscore\n", context);
    WordLookup lookup(vectors, queries_.source.path);
    queries_.for_each(
        true, lookup,
        [&](std::span<const std::string> words) { answer(vectors, lookup, words, context); },
        context);
    queries_.finish(lookup);
  }

 private:
  void answer(const Vectors& vectors, WordLookup& lookup, std::span<const std::string> words,
              const Context& context) {
    require_three(words, 4);
    VectorQuery query{.rule = rule_};
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::optional<WordLookup::Found> found = lookup.find(words[i]);
      if (!found) continue;
      (i == 0 ? query.negative : query.positive).push_back(found->vector);
      if (found->id) query.excluded.push_back(*found->id);
      shown.push_back(printable(found->word));
    }
    if (shown.size() < 3) return;
    queries_.write(fmt::to_string(fmt::join(shown, "\t")),
                   fmt::format("{} is to {} as {} is to", shown[0], shown[1], shown[2]), vectors,
                   search(vectors, query, queries_.count, context));
  }

  Queries queries_;
  AnalogyRule rule_ = AnalogyRule::kAdd;
};

}  // namespace

CommandEntry analogy_command() {
  return {"analogy", "Complete analogies",
          "  gpu_w2v analogy --vectors text8.bin man king woman\n"
          "  gpu_w2v analogy --vectors text8.bin --method 3cosmul --file questions.txt --top 1\n",
          make_command<Analogy>};
}

}  // namespace wordwarp::cli
