#include <fmt/core.h>

#include <array>

#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/change.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class Align final : public Command {
 public:
  void declare(Options& flags) override {
    source_.declare(flags);
    flags.text("--to", "FILE", to_, "The vectors whose space to take");
    flags.integer("--anchors", options_.anchors, 1, UINT32_MAX,
                  "The commonest shared words, which decide the rotation");
    flags.text("-o,--output", "FILE", output_, "The rotated vectors");
    flags.choice("--format", format_, format_names(), ".txt, .vec, .npy and .tsv imply theirs");
  }

  void run(const Context& context) override {
    if (source_.path.empty() || to_.empty() || output_.empty())
      throw UsageError("name --vectors, --to and --output; see `gpu_w2v align --help`");
    const VectorFormat format = choose_format(output_, format_);
    VectorOutput output(output_, format, std::array{source_.path, to_});
    const Vectors to = Vectors::load(to_, source_.options, context);
    source_.options.keep_output = format == VectorFormat::kFastText;
    const Alignment aligned = align(source_.load(context), to, options_, context);
    if (aligned.vectors.has_subwords() && format != VectorFormat::kFastText)
      tell(context, Severity::kNote,
           "this format holds only the words' vectors, and not the n-grams");
    output.save(aligned.vectors, context);
    tell(context, Severity::kInfo,
         fmt::format("wrote {}; its {} now have a mean cosine of {:.3f} with theirs", output_,
                     count_of(aligned.anchors, "anchor"), aligned.mean_cosine));
  }

 private:
  VectorSource source_;
  std::string to_;
  std::string output_;
  std::optional<VectorFormat> format_;
  AlignOptions options_;
};

}  // namespace

CommandEntry align_command() {
  return {"align", "Rotate vectors into the space of others",
          "  gpu_w2v align --vectors 1850.bin --to 1950.bin --output 1850-aligned.bin\n",
          make_command<Align>};
}

}  // namespace wordwarp::cli
