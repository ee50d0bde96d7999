#include <fmt/core.h>

#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

class Convert final : public Command {
 public:
  void declare(Options& flags) override {
    flags.texts("files", "IN OUT", files_, "The file to read, and the one to write");
    flags.section("Vectors");
    flags.choice("--format", format_, format_names(),
                 "Of the output; .txt, .vec, .npy and .tsv imply theirs");
    declare_load_flags(flags, options_);
  }

  void run(const Context& context) override {
    if (files_.size() != 2)
      throw UsageError("name two files, as in `gpu_w2v convert glove.txt glove.bin`");
    const VectorFormat format = choose_format(files_[1], format_);
    VectorOutput output(files_[1], format, std::span(files_).first(1));
    const Vectors vectors = Vectors::load(files_[0], options_, context);
    if (vectors.has_subwords() && format != VectorFormat::kFastText) {
      tell(context, Severity::kNote,
           "this format holds only the words' vectors, and not the n-grams");
    }
    output.save(vectors, context);
    tell(context, Severity::kInfo,
         fmt::format("wrote {} of {} to {}", count_of(vectors.size(), "word"),
                     count_of(vectors.dim(), "dimension"), files_[1]));
  }

 private:
  std::vector<std::string> files_;
  std::optional<VectorFormat> format_;
  LoadOptions options_;
};

}  // namespace

CommandEntry convert_command() {
  return {"convert", "Write a vector file in another format",
          "  gpu_w2v convert glove.6B.100d.txt glove.bin\n"
          "  gpu_w2v convert --limit 50000 cc.pt.300.bin.gz top.npy\n"
          "  gpu_w2v convert text8.bin text8.txt --format glove\n",
          make_command<Convert>};
}

}  // namespace wordwarp::cli
