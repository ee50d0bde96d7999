#include <fmt/core.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "base/word_table.hpp"
#include "io/archive.hpp"
#include "io/decompress.hpp"
#include "stats/measures.hpp"
#include "stats/reference_list.hpp"
#include "stats/word_job.hpp"
#include "text/encoding/decode.hpp"
#include "text/tables/records.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

FrequencyList read_reference(const Index& index, const Reference& reference,
                             const ListOptions& options, const Context& context) {
  if (const std::string& path = reference.frequency_list; !path.empty()) {
    if (!reference.where.empty())
      throw UsageError("a frequency list has no documents for --reference-where");
    text::ReadingLog log(context);
    std::optional<FrequencyList> list =
        read_frequency_list(text::open_text_file(path, "", log), log);
    log.tell_user();
    if (list) return std::move(*list);
    throw InputError(path + " is no frequency list; each line needs a word and its count");
  }
  const bool is_rest = !reference.index && reference.where.empty();
  if (is_rest && options.where.empty())
    throw UsageError(
        "name a corpus or a frequency list with --reference, or a subcorpus with --where");
  const concord::IndexData& data = reference.index ? reference.index->data() : index.data();
  concord::Subcorpus subcorpus(data, is_rest ? options.where : reference.where, context);
  if (is_rest) subcorpus.invert();
  const auto lexicon = Lexicon::of(data,
                                   {.layer = options.layer,
                                    .case_sensitive = options.case_sensitive,
                                    .layer_name = options.layer_name,
                                    .locale = options.locale},
                                   context);
  return {lexicon->words(), *count_tokens(*lexicon, subcorpus, context), subcorpus.tokens()};
}

/// By the lexicon's ids.
std::vector<std::uint64_t> look_up(const FrequencyList& reference, const Lexicon& lexicon) {
  base::WordTable ids;
  for (std::uint32_t id = 0; id < lexicon.size(); ++id)
    ids.intern(lexicon.key_of(lexicon.words()[id]));
  std::vector<std::uint64_t> counts(lexicon.size());
  for (std::size_t i = 0; i < reference.counts.size(); ++i) {
    if (const auto id = ids.find(lexicon.spell(reference.words[i])))
      counts[*id] += reference.counts[i];
  }
  return counts;
}

}  // namespace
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
      // A list with a bad row, which reading it will name. JSON may only have been cut short here.
      if (!text::starts_as_json(head)) return true;
      return stats::read_frequency_list(std::move(*decoded), log).has_value();
    }
  } catch (const InputError&) {
    return false;  // Perhaps a corpus that needs --encoding.
  }
}

List List::keywords(const Index& index, const Reference& reference, const ListOptions& options,
                    const Context& context) {
  const concord::Subcorpus subcorpus(index.data(), options.where, context);
  stats::ListData list("word",
                       {{"reference_count", true},
                        {"reference_per_million"},
                        {"log_likelihood"},
                        {"log_ratio"},
                        {"simple_maths"},
                        {"percent_diff"}},
                       subcorpus.tokens());
  const std::size_t column = list.sort_column(options, "log_likelihood");
  const auto lexicon = stats::Lexicon::of(index.data(), options, context);
  const stats::FrequencyList other = stats::read_reference(index, reference, options, context);
  if (other.tokens == 0) throw UsageError("the reference has no words; widen it");

  // Any word may be key, so the limit comes after the measures.
  ListOptions unlimited = options;
  unlimited.limit.reset();
  stats::CountedWords found = stats::run_word_job({lexicon.get(), &subcorpus, &unlimited}, context);
  list.execution = found.execution;
  const std::vector<std::uint64_t> in_reference = stats::look_up(other, *lexicon);
  for (stats::WordRow& row : found.rows) row.other = in_reference[row.id];
  const auto keyness = [tokens = list.tokens, others = other.tokens](const stats::WordRow& row) {
    return stats::Keyness{static_cast<double>(row.count), static_cast<double>(tokens),
                          static_cast<double>(row.other), static_cast<double>(others)};
  };
  stats::WordColumns table{stats::labels_of(lexicon), std::move(found.rows)};
  table.measure = [keyness](const stats::WordRow& row, std::span<double> values) {
    const stats::Keyness word = keyness(row);
    std::ranges::copy(std::array{word.reference_count,
                                 stats::per_million(word.reference_count, word.reference_tokens),
                                 std::abs(word.signed_log_likelihood()), word.log_ratio(),
                                 word.simple_maths(), word.percent_difference()},
                      values.begin());
  };
  if (list.columns[column].name == "log_likelihood") {
    table.sort_value = [keyness](const stats::WordRow& row) {
      return keyness(row).signed_log_likelihood();
    };
  }
  stats::set_word_rows(list, std::move(table), column, options, context);
  list.method = fmt::format(
      "{} against {}; log-likelihood over two cells, as at UCREL; log ratio with 0.5 for no count; "
      "simple maths with k = 1",
      count_of(list.tokens, "token"), format_count(other.tokens));
  return List(std::move(list));
}

}  // namespace wordwarp
