#include <fmt/format.h>

#include "common/console.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/word_lookup.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class PrintVectors final : public Command {
 public:
  void declare(Options& flags) override {
    flags.texts("words", "WORD", words_, "The words to look up");
    source_.declare(flags);
  }

  void run(const Context& context) override {
    if (source_.path.empty() || words_.empty()) {
      throw UsageError("give a file and a word, as in `gpu_w2v vector --vectors text8.bin king`");
    }
    WordLookup lookup(source_.load(context), source_.path);
    for (const std::string& word : words_) {
      if (const auto found = lookup.find(word))
        print(fmt::format("{} {}\n", printable(found->word), fmt::join(found->vector, " ")));
    }
    lookup.throw_if_any_unknown();
  }

 private:
  VectorSource source_;
  std::vector<std::string> words_;
};

}  // namespace

CommandEntry vector_command() {
  return {"vector", "Print the vectors of words, unseen ones too if there are subwords",
          "  gpu_w2v vector --vectors text8.bin king queen\n", make_command<PrintVectors>};
}

}  // namespace wordwarp::cli
