#include "wordwarp/change.hpp"

#include "common/console.hpp"
#include "common/file_names.hpp"
#include "gpu_w2v/commands.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"

namespace wordwarp::cli {
namespace {

class Change final : public Command {
 public:
  void declare(Options& flags) override {
    flags_ = &flags;
    flags.section("Files");
    flags.texts("--before", "PATH", before_, "The earlier text, or its index");
    flags.texts("--after", "PATH", after_, "The later");
    flags.text("-o,--output", "FILE", output_, "A table, or as .svg a chart [standard output]");
    flags.choice("--format", format_, line_format_names(),
                 "By default, text on a terminal, else by the file's name");
    declare_change(flags, options_);
    declare_indexing(flags, indexing_);
    declare_cache(flags, cache_);
  }

  void run(const Context& context) override {
    constexpr std::uint64_t kRowsOnTerminal = 30;
    if (before_.empty() || after_.empty())
      throw UsageError("name two periods with --before and --after; see `gpu_w2v change --help`");
    if (options_.training.hierarchical_softmax && !flags_->is_given("negative"))
      options_.training.negative = 0;
    check(options_.training);
    const bool on_terminal = output_ == "-" && prints_to_a_person();
    const auto asked = flags_->is_given("format") ? std::optional(format_) : std::nullopt;
    format_ = choose_line_format(asked, output_).value_or(format_);
    if (on_terminal && !options_.limit) options_.limit = kRowsOnTerminal;
    std::vector<std::string> inputs = before_;
    inputs.insert(inputs.end(), after_.begin(), after_.end());
    OutputFile file(output_, inputs);

    options_.case_sensitive = !indexing_.text.lowercase;
    const Index before = open(before_, context);
    const List list = measure_change(before, after_ == before_ ? before : open(after_, context),
                                     options_, context);
    list.write([&](std::string_view text) { file.write(text); }, format_, context);
    file.commit();
    tell(context, Severity::kInfo, list.method());
  }

 private:
  [[nodiscard]] Index open(const std::vector<std::string>& paths, const Context& context) const {
    if (paths.size() == 1 && Index::is_index(paths[0])) return Index::open(paths[0]);
    return Index::open_cached(paths, indexing_, cache_, context);
  }

  const Options* flags_ = nullptr;
  std::vector<std::string> before_;
  std::vector<std::string> after_;
  std::string output_ = "-";
  LineFormat format_ = LineFormat::kTsv;
  ChangeOptions options_;
  /// The text is read with training's defaults, and not with those of an index.
  IndexOptions indexing_{.text = CorpusOptions().text};
  CacheOptions cache_;
};

}  // namespace

CommandEntry change_command() {
  return {"change", "Rank words by how far their meaning moved between two corpora",
          "  gpu_w2v change --before 1850s/ --after 1950s/ --tokenize words --lowercase\n"
          "  gpu_w2v change --before news.index --before-where 'year < 2010' \\\n"
          "      --after news.index --after-where 'year >= 2020' --output change.svg\n",
          make_command<Change>};
}

}  // namespace wordwarp::cli
