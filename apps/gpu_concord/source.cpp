#include "gpu_concord/source.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

std::string bundled_sample() {
  std::error_code error;
  std::string folder = installed_path("share/wordwarp/sample");
  if (!fs::is_directory(folder, error))
    throw UsageError("name the text to search with --corpus or --index");
  return folder;
}

}  // namespace

void Source::declare_corpus(Options& flags) {
  flags.section("Text");
  flags.texts("--corpus", "PATH", corpus, "Files, folders, archives, or - for standard input");
  declare_indexing(flags, options);
}

void Source::declare(Options& flags) {
  flags.section("Text");
  flags.text("--index", "FILE", index, "Made by `gpu_concord index`");
  declare_cache(flags, cache);
  declare_corpus(flags);
}

void Source::complete(const Context& context, const std::string& locale) {
  TextOptions local = options.text;
  local.locale = locale;
  // The locale is set only if it changes the tokens, or the cache would hold an index per locale.
  if (locale_changes_words(local)) options.text = local;
  if (!corpus.empty() && !index.empty()) throw UsageError("give --corpus or --index, not both");
  const TextOptions& text = options.text;
  if (!index.empty() && (text.tokenization != Tokenization::kWords || text.lowercase ||
                         text.keep_hyphens || text.zero_digits)) {
    tell(context, Severity::kWarning,
         "an index keeps the tokeniser that it was made with; those flags are ignored");
  }
  if (!text.tagger.empty() && (text.tokenization != Tokenization::kWords || text.keep_hyphens))
    tell(context, Severity::kNote,
         "a tagger cuts the text as its treebank did; --tokenize and --hyphens are ignored");
  if (!index.empty() && !text.tagger.empty())
    tell(context, Severity::kWarning,
         "an index keeps the layers that it was made with; --tagger is only for --reference");
  if (!index.empty() && !(options.metadata.empty() && options.name_pattern.empty()))
    throw UsageError(
        "an index keeps the metadata that it was made with; give --metadata and "
        "--metadata-from-names to `gpu_concord "
        "index`");
  if (!corpus.empty() || !index.empty()) return;
  const char* usual = std::getenv("WORDWARP_CORPUS");
  const bool is_set = usual != nullptr && *usual != '\0';
  corpus = {is_set ? usual : bundled_sample()};
  tell(context, Severity::kNote,
       is_set ? "using $WORDWARP_CORPUS: " + corpus.front()
              : "using the bundled sample; name your own text with --corpus");
}

std::vector<std::string> Source::inputs() const {
  std::vector<std::string> paths = index.empty() ? corpus : std::vector{index};
  if (!options.metadata.empty()) paths.push_back(options.metadata);
  if (std::error_code error; fs::is_regular_file(options.text.tagger, error))
    paths.push_back(options.text.tagger);
  return paths;
}

Reference Source::open_reference(const std::vector<std::string>& paths, const Index& own,
                                 const Context& context) const {
  if (paths.empty()) return {};
  if (paths.size() == 1 && Index::is_index(paths[0])) return {Index::open(paths[0])};
  if (paths.size() == 1 && Reference::is_frequency_list(paths[0], context))
    return {.frequency_list = paths[0]};
  // The corpus and its reference are comparable only if they are tokenised alike.
  IndexOptions alike{index.empty() ? options.text : own.text_options(), options.memory_bytes};
  alike.text.format = InputFormat::kAuto;
  alike.text.tagger = options.text.tagger;
  if (alike.text.tagger.empty() && !own.tagger_source().empty())
    tell(context, Severity::kWarning,
         "a tagger cut this index into words; give it with --tagger, to cut the reference alike");
  return {Index::open_cached(paths, alike, cache, context)};
}

Index Source::open(const Context& context) const {
  return index.empty() ? Index::open_cached(corpus, options, cache, context) : Index::open(index);
}

std::string describe(const Index& index) {
  std::string more;
  if (const auto layers = index.layer_names(); layers.size() > 1)
    more += fmt::format("; layers {}", fmt::join(layers, ", "));
  if (const auto fields = index.fields(); fields.size() > 1)
    more += fmt::format("; fields {}", fmt::join(fields, ", "));
  if (!index.tagger_source().empty())
    more += "; " + describe_tagging(printable(index.tagger_source()));
  return fmt::format("{}, {}, {}, {}{}", count_of(index.tokens(), "token"),
                     count_of(index.vocabulary_size(), "word"),
                     count_of(index.documents(), "document"), format_bytes(index.file_bytes()),
                     more);
}

}  // namespace wordwarp::cli
