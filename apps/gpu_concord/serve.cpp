#include "wordwarp/serve.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "common/console.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/source.hpp"

namespace wordwarp::cli {
namespace {

class Serve final : public Command {
 public:
  void declare(Options& flags) override {
    flags.section("The page");
    flags.integer("--port", options_.port, 0, UINT16_MAX,
                  "On 127.0.0.1; 0 is any [8765, or any if that is taken]");
    flags.text("--vectors", "FILE", vectors_, "For searching and sorting by meaning");
    flags.texts("--reference", "PATH", reference_,
                "For keywords: a corpus, an index or a frequency list");
    flags.real("--time-limit", options_.seconds_per_request, "Seconds for each request [30]");
    source_.declare(flags);
    declare_placement(flags, options_.placement);
    declare_gpu_memory(flags, options_.gpu_memory_bytes);
  }

  void run(const Context& context) override {
    source_.complete(context);
    const Index index = source_.open(context);
    if (!vectors_.empty()) options_.vectors = Vectors::load(vectors_, {}, context);
    options_.reference = source_.open_reference(reference_, index, context);
    options_.memory_bytes = source_.options.memory_bytes;
    std::filesystem::path first =
        std::filesystem::absolute(source_.inputs().front()).lexically_normal();
    options_.title = (first.has_filename() ? first : first.parent_path()).filename();
    serve(
        index, options_, [](int port) { print(fmt::format("http://127.0.0.1:{}/\n", port)); },
        context);
  }

 private:
  Source source_;
  ServeOptions options_;
  std::string vectors_;
  std::vector<std::string> reference_;
};

}  // namespace

CommandEntry serve_command() {
  return {"serve", "Do all this in a page, at the address that it prints, until Ctrl-C",
          "  gpu_concord serve --corpus novels/\n"
          "  gpu_concord serve --index wiki.index --vectors wiki.bin --port 8080\n",
          make_command<Serve>};
}

}  // namespace wordwarp::cli
