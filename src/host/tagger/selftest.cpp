#include "tagger/selftest.hpp"

#include <fmt/format.h>

#include "tagger/annotator.hpp"
#include "tagger/training/learner.hpp"
#include "tagger/training/training.hpp"

namespace wordwarp::tagger {
namespace {

/// A word's tags go partly by chance, so that many choices are close.
std::vector<Sentence> made_up_sentences(std::size_t count, std::size_t longest, Dice& dice) {
  std::vector<Sentence> sentences(count);
  for (auto& [text, words] : sentences) {
    for (std::size_t left = 1 + dice.below(longest); left > 0; --left) {
      const std::uint32_t word = dice.below(300);
      const std::string form = fmt::format("w{}", word);
      words.push_back({text::make_token(text.size(), text.size() + form.size()), form, form,
                       std::to_string((word + dice.below(3)) % 17),
                       std::to_string(dice.below(40))});
      text.append(form).append(" ");
    }
  }
  return sentences;
}

}  // namespace

void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink) {
  const Context quiet{.threads = context.threads, .is_cancelled = context.is_cancelled};
  Dice dice(1);
  const std::shared_ptr<const Model> model =
      learn_model(made_up_sentences(200, 20, dice), nullptr, 1, quiet);
  std::string text;
  for (const Sentence& sentence : made_up_sentences(emulator_counts() ? 3 : 500, 600, dice))
    text += sentence.text + "\n\n";
  const auto tag_on = [&](const Placement& placement) {
    Tagging tagging(model, placement, quiet);
    text::Chunk chunk(text);
    Annotator(tagging, SentenceUnit::kParagraph).annotate(chunk);
    return chunk.labels;
  };
  const text::Labels expected = tag_on({Backend::kCpu});
  const text::Labels found = tag_on({Backend::kCuda, {gpu.id}});
  std::size_t different = 0;
  for (std::size_t at = 0; at < expected.size(); ++at)
    different += at < found.size() && found.value(at) == expected.value(at) ? 0 : 1;
  sink({"tags", static_cast<double>(different) / static_cast<double>(expected.size()), 0});
}

}  // namespace wordwarp::tagger
