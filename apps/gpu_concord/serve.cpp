#include "wordwarp/serve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/console.hpp"
#include "gpu_concord/browser.hpp"
#include "gpu_concord/commands.hpp"
#include "gpu_concord/source.hpp"

namespace wordwarp::cli {
namespace {

class Serve final : public Command {
 public:
  void declare(Options& flags) override {
    flags_ = &flags;
    flags.section("The page");
    flags.integer("--port", options_.port, 0, UINT16_MAX,
                  "On 127.0.0.1; 0 is any [8765, or any if that is taken]");
    flags.text("--vectors", "FILE", options_.vectors_file, "For searching and sorting by meaning");
    flags.texts("--reference", "PATH", options_.reference_paths,
                "For keywords: a corpus, an index or a frequency list");
    flags.real("--time-limit", options_.seconds_per_request, "Seconds for each request [30]");
    flags.text("--library", "DIR", options_.library,
               "Where it keeps corpora [~/.local/share/wordwarp/corpora]");
    flags.size("--upload-limit", options_.upload_bytes, "For one upload, also unpacked [16G]");
    flags.toggle("--no-browser", stays_closed_, "With no corpus named, only print the address");
    source_.declare(flags);
    declare_placement(flags, options_.placement);
    declare_gpu_memory(flags, options_.gpu_memory_bytes);
  }

  void run(const Context& context) override {
    options_.opens_library = source_.corpus.empty() && source_.index.empty();
    Context unremarked = context;
    if (options_.opens_library) unremarked.on_message = {};
    source_.complete(unremarked);
    const Index index = source_.open(context);
    if (!options_.vectors_file.empty())
      options_.vectors = Vectors::load(options_.vectors_file, {}, context);
    options_.reference = source_.open_reference(options_.reference_paths, index, context);
    options_.memory_bytes = source_.options.memory_bytes;
    std::filesystem::path first =
        std::filesystem::absolute(source_.inputs().front()).lexically_normal();
    options_.title = (first.has_filename() ? first : first.parent_path()).filename();
    options_.corpus_flags = corpus_flags();
    options_.secret = make_secret();
    const bool opens_browser = options_.opens_library && !stays_closed_;
    if (opens_browser) options_.ticket = make_secret();
    const auto announce = [&](int port) {
      print(fmt::format("http://127.0.0.1:{}/{}/\n", port, options_.secret));
      if (opens_browser &&
          !open_in_browser(fmt::format("http://127.0.0.1:{}/{}/", port, options_.ticket)))
        tell(context, Severity::kNote, "found no browser to start; open that address in one");
    };
    serve(index, options_, announce, context);
  }

 private:
  [[nodiscard]] std::vector<std::string> corpus_flags() const {
    std::vector<std::string> words;
    if (options_.opens_library) words = {"--corpus", source_.corpus.front()};
    for (const Option& option : flags_->all()) {
      if (option.section == "Text" || option.section == "Reading text")
        std::ranges::copy(option.as_flags(), std::back_inserter(words));
    }
    return words;
  }

  const Options* flags_ = nullptr;
  Source source_;
  ServeOptions options_;
  bool stays_closed_ = false;
};

}  // namespace

CommandEntry serve_command() {
  return {"serve", "Do all this in a page, at the address that it prints, until Ctrl-C",
          "  gpu_concord serve\n"
          "  gpu_concord serve --corpus novels/\n"
          "  gpu_concord serve --index wiki.index --vectors wiki.bin --port 8080\n",
          make_command<Serve>};
}

}  // namespace wordwarp::cli
