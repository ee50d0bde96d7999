#include <fmt/core.h>

#include <algorithm>

#include "common/file_names.hpp"
#include "common/json.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/charts.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/word_lookup.hpp"

namespace wordwarp::cli {
namespace {

constexpr std::size_t kMostPoints = 2000;

Curve read_curve(const std::string& path, const Context& context) {
  const Json report = Json::parse(read_text_file(path, context), nullptr, false);
  const auto losses = report.find("loss");
  const auto is_loss = [](const Json& loss) { return loss.is_number() && loss >= 0 && loss < 1e9; };
  if (losses == report.end() || !losses->is_array() || losses->empty() ||
      !std::ranges::all_of(*losses, is_loss))
    throw InputError(path +
                     " holds no list of losses; name a file that `gpu_w2v train --report` wrote");
  return {path, losses->get<std::vector<double>>()};
}

class Plot final : public Command {
 public:
  void declare(Options& flags) override {
    flags.texts("words", "WORD", words_, "The words to draw");
    source_.declare(flags);
    flags.section("Picture");
    flags.integer("-n,--top", count_, 0, kMostPoints, "Neighbours of each word");
    flags.texts("--report", "FILE", reports_, "Draw the losses in these reports instead");
    flags.text("-o,--output", "FILE", output_, "The SVG [standard output]");
  }

  void run(const Context& context) override {
    const bool is_map = reports_.empty();
    if (is_map == words_.empty() || is_map == source_.path.empty())
      throw UsageError("give --vectors and words, or else --report; see `gpu_w2v plot --help`");
    if (words_.size() * (count_ + 1) > kMostPoints)
      throw UsageError(
          fmt::format("a picture holds up to {} words; give fewer, or a lower --top", kMostPoints));
    refuse_foreign_name(output_, {".eps"}, "pictures are SVG; name the output .svg");
    OutputFile file(output_, is_map ? std::vector{source_.path} : reports_);
    std::vector<Curve> curves(reports_.size());
    std::ranges::transform(reports_, curves.begin(),
                           [&](const std::string& path) { return read_curve(path, context); });
    file.write(is_map ? draw_map(map_neighbours(source_.load(context), source_.path, words_, count_,
                                                context))
                      : draw_losses(curves));
    file.commit();
  }

 private:
  std::vector<std::string> words_;
  VectorSource source_;
  std::size_t count_ = 8;
  std::vector<std::string> reports_;
  std::string output_ = "-";
};

}  // namespace

CommandEntry plot_command() {
  return {"plot", "Draw words and their neighbours, or the loss of runs",
          "  gpu_w2v plot --vectors text8.bin king paris guitar --output words.svg\n"
          "  gpu_w2v plot --report skipgram.json cbow.json --output loss.svg\n",
          make_command<Plot>};
}

}  // namespace wordwarp::cli
