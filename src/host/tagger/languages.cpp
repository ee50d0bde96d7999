#include "tagger/languages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "io/descriptor.hpp"
#include "io/filter_program.hpp"
#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace tagger {
namespace {

namespace fs = std::filesystem;

struct Language {
  std::string_view name;
  /// The language's other names, with a space before and after each.
  std::string_view other_names;
  std::string_view repository;
  std::string_view stem;

  [[nodiscard]] std::string file() const { return fmt::format("{}-ud-train.conllu", stem); }
  [[nodiscard]] std::string address_of(std::string_view file) const {
    const char* mirror = std::getenv("WORDWARP_MIRROR");
    if (mirror != nullptr && *mirror != '\0') return fmt::format("{}/{}", mirror, file);
    return fmt::format("https://raw.githubusercontent.com/UniversalDependencies/{}/master/{}",
                       repository, file);
  }
};

constexpr std::array kLanguages{
    Language{"dutch", " nl nederlands ", "UD_Dutch-Alpino", "nl_alpino"},
    Language{"english", " en ", "UD_English-EWT", "en_ewt"},
    Language{"french", " fr français ", "UD_French-GSD", "fr_gsd"},
    Language{"german", " de deutsch ", "UD_German-GSD", "de_gsd"},
    Language{"italian", " it italiano ", "UD_Italian-ISDT", "it_isdt"},
    Language{"portuguese", " pt português ", "UD_Portuguese-Bosque", "pt_bosque"},
    Language{"spanish", " es español ", "UD_Spanish-AnCora", "es_ancora"}};

const Language* find_language(const std::string& typed) {
  const std::string name = text::to_lower(text::to_nfc(printable(typed)));
  const auto* found = std::ranges::find_if(kLanguages, [&](const Language& own) {
    return own.name == name || text::is_among(name, own.other_names);
  });
  return found == kLanguages.end() ? nullptr : found;
}

fs::path installed_path_of(const Language& language) {
  return fs::path(io::cache_home()) / "taggers" / fmt::format("{}.tagger", language.name);
}

std::shared_ptr<io::Spool> download(const std::string& address, const Context& context) {
  const std::optional<std::string> curl = io::find_program("curl");
  if (!curl) return nullptr;
  return io::run_filter({*curl, "--fail", "--silent", "--location", "--connect-timeout", "20",
                         "--speed-time", "60", "--max-filesize", "1000M", "--url", address},
                        io::open_bytes(address, ""), context);
}

void show_licence(const Language& language, const Context& context) {
  const std::string address = language.address_of("LICENSE.txt");
  const std::shared_ptr<io::Spool> licence = download(address, context);
  if (!licence || licence->size() == 0) {
    return tell(context, Severity::kWarning,
                fmt::format("could not fetch the licence of {}; read it at {}", language.repository,
                            address));
  }
  constexpr std::size_t kMostBytes = 1200;
  const std::string_view all = licence->seal(licence->size());
  const std::string start = fmt::to_string(
      fmt::join(split_at_spaces(text::valid_prefix(all.substr(0, kMostBytes))), " "));
  tell(context, Severity::kWarning,
       fmt::format("{} was annotated by its contributors, and this licence may bind the tagger "
                   "too: \"{}{}\" ({})",
                   language.repository, start, all.size() > kMostBytes ? " ..." : "", address));
}

}  // namespace

bool is_installed(const std::string& language) {
  std::error_code error;
  const Language* found = find_language(language);
  return found != nullptr && fs::exists(installed_path_of(*found), error);
}

std::string path_of_tagger(const std::string& name) {
  std::error_code error;
  const Language* language = find_language(name);
  // A folder of that name is more likely to be the corpus.
  if (language == nullptr || fs::is_regular_file(name, error)) return name;
  if (is_installed(name)) return installed_path_of(*language);
  throw InputError(fmt::format(
      "there is no tagger for {0} yet; make it with `gpu_concord train-tagger --language {0}`",
      language->name));
}

}  // namespace tagger

std::vector<std::string> Tagger::languages() {
  std::vector<std::string> names(tagger::kLanguages.size());
  std::ranges::transform(tagger::kLanguages, names.begin(),
                         [](const auto& own) { return std::string(own.name); });
  return names;
}

std::string Tagger::install(const std::string& name, std::span<const std::string> treebanks,
                            const TaggerOptions& options, const Context& context) {
  const tagger::Language* language = tagger::find_language(name);
  if (language == nullptr) {
    throw UsageError(fmt::format(
        "--language takes {}; for another, get a treebank from https://universaldependencies.org "
        "and give --treebank and --output",
        fmt::join(languages(), ", ")));
  }
  const std::filesystem::path path = tagger::installed_path_of(*language);
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  OutputFile file(path);
  std::vector<std::string> paths(treebanks.begin(), treebanks.end());
  TaggerOptions named = options;
  if (paths.empty()) {
    const std::string address = language->address_of(language->file());
    tell(context, Severity::kInfo, "fetching " + address);
    const std::shared_ptr<io::Spool> treebank = tagger::download(address, context);
    if (!treebank) {
      throw InputError(fmt::format(
          "could not fetch {}{}; download it elsewhere, read the LICENSE.txt beside it, and run "
          "`gpu_concord train-tagger --language {} --treebank {}`",
          address, io::find_program("curl") ? "" : ", as curl is not installed", language->name,
          language->file()));
    }
    tagger::show_licence(*language, context);
    OutputFile copy(paths.emplace_back(path.parent_path() / language->file()));
    copy.write(treebank->seal(treebank->size()));
    copy.commit();
    if (named.source.empty()) named.source = language->repository;
  }
  train(paths, named, context).save(file);
  file.commit();
  return path;
}

}  // namespace wordwarp
