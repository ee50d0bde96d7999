#include "stats/reference.hpp"

#include <filesystem>

#include "io/archive.hpp"
#include "io/decompress.hpp"
#include "stats/ngrams.hpp"
#include "stats/reference_list.hpp"
#include "stats/word_counts.hpp"
#include "text/encoding/decode.hpp"
#include "text/tables/records.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {
namespace stats {
namespace {

std::uint64_t visit_file(const std::string& path, const VisitEntry& visit, const Context& context) {
  text::ReadingLog log(context);
  const std::optional<FrequencyList> list =
      read_frequency_list(text::open_text_file(path, "", log), log);
  log.tell_user();
  if (!list) throw InputError(path + " is no frequency list; each line needs a word and its count");
  for (std::size_t i = 0; i < list->counts.size(); ++i) visit(list->words[i], {list->counts[i]});
  return list->tokens;
}

}  // namespace

void visit_rows(const ListData& list, const VisitEntry& visit) {
  constexpr std::uint64_t kRowsAtOnce = 4096;
  for (std::uint64_t first = 0; first < list.size; first += kRowsAtOnce) {
    const RowBlock block = list.rows->fetch({first, std::min(list.size, first + kRowsAtOnce)});
    for (std::size_t row = 0; row < block.labels.size(); ++row) {
      visit(block.labels[row], {static_cast<std::uint64_t>(block.values[3 * row]),
                                static_cast<std::uint64_t>(block.values[(3 * row) + 2])});
    }
  }
}

std::uint64_t visit_reference(const Index& index, const Reference& reference, std::size_t n,
                              const ListOptions& options, const VisitEntry& visit,
                              const Context& context) {
  if (!reference.frequency_list.empty()) {
    if (!reference.where.empty())
      throw UsageError("a frequency list has no documents for --reference-where");
    return visit_file(reference.frequency_list, visit, context);
  }
  const bool is_rest = !reference.index && reference.where.empty();
  if (is_rest && options.where.empty())
    throw UsageError(
        "name a corpus or a frequency list with --reference, or a subcorpus with --where");
  const concord::IndexData& data = reference.index ? reference.index->data() : index.data();
  concord::Subcorpus subcorpus(data, is_rest ? options.where : reference.where, context);
  if (is_rest) subcorpus.invert();
  subcorpus.cut_at(options.within, context);
  const ListOptions whole{.layer = options.layer,
                          .case_sensitive = options.case_sensitive,
                          .sort = "ngram",
                          .memory_bytes = options.memory_bytes,
                          .placement = options.placement,
                          .gpu_memory_bytes = options.gpu_memory_bytes,
                          .layer_name = options.layer_name,
                          .locale = options.locale};
  const auto lexicon = Lexicon::of(data, whole, context);
  if (n > 1) {
    visit_rows(list_ngrams(lexicon, n, subcorpus, whole, context), visit);
  } else {
    const auto counts = count_tokens(*lexicon, subcorpus, context);
    for (std::uint32_t id = 0; id < lexicon->size(); ++id)
      visit(lexicon->words()[id], {(*counts)[id]});
  }
  return subcorpus.tokens();
}

}  // namespace stats

bool Reference::is_frequency_list(const std::string& path, const Context& context) {
  constexpr std::size_t kHeadBytes = std::size_t{64} << 10;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  io::ByteStream bytes = io::decompressed(io::open_file(path, context));
  if (io::is_archive(bytes)) return false;
  const Context silent{.temp_directory = context.temp_directory};
  text::ReadingLog log(silent);
  try {
    std::optional<io::ByteStream> decoded = text::decode({std::move(bytes)}, "", log);
    if (!decoded) return false;
    std::string_view head = decoded->peek(kHeadBytes);
    if (head.size() >= kHeadBytes) head = head.substr(0, head.find_last_of("\r\n", kHeadBytes) + 1);
    try {
      return stats::read_frequency_list(io::open_bytes(path, head), log).has_value();
    } catch (const InputError&) {
      // This is a list with a bad row, which reading it will name. But JSON may only have been cut
      // short here, so it is read whole.
      if (!text::starts_as_json(head)) return true;
      return stats::read_frequency_list(std::move(*decoded), log).has_value();
    }
  } catch (const InputError&) {
    return false;  // Perhaps a corpus that needs --encoding.
  }
}

}  // namespace wordwarp
