#include "concord/build_index.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/build_attributes.hpp"
#include "concord/form_reader.hpp"
#include "concord/index_data.hpp"
#include "concord/postings.hpp"
#include "concord/sentences.hpp"
#include "corpus/read_corpus.hpp"
#include "corpus/vocabulary.hpp"
#include "io/decompress.hpp"
#include "io/spool.hpp"
#include "text/cells.hpp"
#include "text/collation.hpp"
#include "text/decode.hpp"
#include "text/tokenizer.hpp"

namespace wordwarp::concord {
namespace {

using base::bytes_of;

FormRecord record_of(const FormKey& key, std::string& long_text) {
  const std::string_view form = key.text;
  const auto token_size = static_cast<std::uint16_t>(key.token.size());
  FormRecord record{};
  if (form.size() <= record.bytes.size() && std::ranges::none_of(form, text::is_control)) {
    std::ranges::copy(form, record.bytes.begin());
    record.token_size = static_cast<std::uint8_t>(token_size);
    record.size = static_cast<std::uint8_t>(form.size());
    return record;
  }
  const std::uint64_t offset = long_text.size();
  const auto size = static_cast<std::uint32_t>(form.size());
  std::memcpy(record.bytes.data(), &offset, sizeof offset);
  std::memcpy(record.bytes.data() + 8, &size, sizeof size);
  std::memcpy(record.bytes.data() + 12, &token_size, sizeof token_size);
  record.size = FormRecord::kLong;
  long_text += form;
  return record;
}

void write_forms(const Dictionary& dictionary, io::ContainerWriter& out) {
  std::string long_text;
  std::vector<FormRecord> records;
  for (std::size_t id = 0; id < dictionary.forms.size(); ++id) {
    records.push_back(record_of(dictionary.form(id), long_text));
    if (records.size() < 16'384) continue;
    out.append(bytes_of(records));
    records.clear();
  }
  out.add_section(bytes_of(records));
  out.add_section(long_text);
}

/// The types in collation order, and the hash table that finds one.
struct SortedTypes {
  base::WordList list;
  std::vector<std::uint32_t> slots;
};

SortedTypes sort_types(const base::WordList& types, std::span<const std::uint32_t> ranks) {
  SortedTypes sorted;
  sorted.slots.resize(ranks.size() + (ranks.size() / 2) + 1, kFreeSlot);
  std::vector<std::uint32_t> by_rank(ranks.size());
  for (std::uint32_t id = 0; id < ranks.size(); ++id) {
    by_rank[ranks[id]] = id;
    std::size_t slot = home_slot(types[id], sorted.slots.size());
    while (sorted.slots[slot] != kFreeSlot) slot = slot + 1 == sorted.slots.size() ? 0 : slot + 1;
    sorted.slots[slot] = ranks[id];
  }
  for (std::size_t rank = 0; rank < by_rank.size(); ++rank) {
    __builtin_prefetch(types[by_rank[std::min(rank + 16, by_rank.size() - 1)]].data());
    sorted.list.push_back(types[by_rank[rank]]);
  }
  return sorted;
}

/// Numbers the types by rank, too.
void write_dictionary(Dictionary& dictionary, const std::function<void()>& meanwhile,
                      const Context& context, io::ContainerWriter& out) {
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      dictionary.types.size(), [&](std::size_t id) { return dictionary.types[id]; }, "", context);
  SortedTypes sorted;
  base::parallel_for(3, base::thread_count(context), [&](std::size_t task, unsigned) {
    if (task == 0) meanwhile();
    if (task == 1) sorted = sort_types(dictionary.types, ranks);
    if (task != 2) return;
    write_forms(dictionary, out);
    for (std::uint32_t& type : dictionary.type_of_form) type = ranks[type];
    out.add_section(bytes_of(dictionary.type_of_form));
  });
  write_list(sorted.list, out);
  out.add_section(bytes_of(sorted.slots));
}

/// And the sentences, which the same pass finds.
void write_postings(const io::Spool& forms, Dictionary& dictionary, const SentenceHints& hints,
                    std::uint64_t segment_tokens, const Context& context,
                    io::ContainerWriter& out) {
  struct Task {
    SegmentEncoder encoder;
    SentenceFinder finder;
    base::Stretch own;
    base::PageArray<std::uint32_t> ids;
    std::vector<std::uint64_t> sentence_starts;
    std::string_view encoded;
  };
  // A type's spare bit saves a second look-up for each token.
  constexpr std::uint32_t kMatters = 1U << 31;
  constexpr std::size_t kBlock = 1024;
  for (std::uint32_t form = 0; form < dictionary.forms.size(); ++form)
    dictionary.type_of_form[form] |= hints.matters(form) ? kMatters : 0;

  const base::Stretch all{0, dictionary.document_starts.back()};
  std::vector<Task> tasks;
  while (tasks.size() < base::thread_count(context))
    tasks.push_back({SegmentEncoder(dictionary.types.size()), {dictionary, hints}});
  std::uint64_t taken = 0;
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint64_t> sentence_bits((all.end / 64) + 1);
  const auto start_sentences = [&](std::span<const std::uint64_t> positions) {
    for (const std::uint64_t at : positions)
      sentence_bits[at / 64] |= std::uint64_t{1} << (at % 64);
  };
  start_sentences(dictionary.document_starts);

  const auto take = [&](unsigned i) {
    tasks[i].own = base::Stretch{taken, taken + segment_tokens}.within(all);
    taken += segment_tokens;
    return tasks[i].own.size() > 0;
  };
  const auto encode = [&](unsigned i) {
    Task& task = tasks[i];
    const base::Stretch seen{task.own.begin - std::min<std::uint64_t>(task.own.begin, 1),
                             std::min(all.end, task.own.end + SentenceFinder::kLookAhead)};
    task.ids.resize(std::min(all.end, segment_tokens) + SentenceFinder::kLookAhead + 1);
    const std::size_t before = task.own.begin - seen.begin;
    const std::span<std::uint32_t> ids = task.ids.span().subspan(1 - before, seen.size());
    forms.read(seen.begin * sizeof(std::uint32_t), base::writable_bytes_of(ids));
    task.sentence_starts.clear();
    // Forms become types in place, but one place earlier, since the finder looks one back.
    const std::span<std::uint32_t> types = task.ids.span().first(task.own.size());
    std::array<std::uint32_t, kBlock> block;
    std::array<std::uint32_t, kBlock> places;
    for (std::size_t begin = 0; begin < types.size(); begin += kBlock) {
      const std::size_t size = std::min(kBlock, types.size() - begin);
      std::size_t count = 0;
      for (std::uint32_t entry = 0; entry < size; ++entry)
        block[entry] = dictionary.type_of_form[ids[before + begin + entry]];
      for (std::uint32_t entry = 0; entry < size; ++entry) {
        places[count] = entry;
        count += block[entry] / kMatters;
      }
      for (const std::uint32_t entry : std::span(places).first(count))
        task.finder.look_at(ids, before + begin + entry, seen.begin, task.sentence_starts);
      for (std::uint32_t entry = 0; entry < size; ++entry)
        types[begin + entry] = block[entry] % kMatters;
    }
    task.encoded = task.encoder.encode(types);
  };
  const auto write = [&](unsigned i) {
    out.append(tasks[i].encoded);
    offsets.push_back(offsets.back() + tasks[i].encoded.size());
    start_sentences(tasks[i].sentence_starts);
    base::report_progress(context, {"indexing", "words", tasks[i].own.end, all.end});
  };
  base::run_pipeline(base::thread_count(context), {take, encode, write});
  out.end_section();
  out.add_section(bytes_of(offsets));
  out.add_section(bytes_of(sentence_bits));
}

std::optional<text::MetadataTable> read_named_table(const IndexOptions& options,
                                                    const Context& context) {
  if (options.metadata.empty()) return std::nullopt;
  text::ReadingLog log(context);
  std::optional<io::ByteStream> text =
      text::decode({io::decompressed(io::open_file(options.metadata, context)), true},
                   options.text.encoding, log);
  return text ? std::optional(text::MetadataTable::read(std::move(*text))) : std::nullopt;
}

/// The table of metadata may lie among them.
std::vector<io::FilePart> list_texts(std::span<const std::string> paths,
                                     const IndexOptions& options, const Context& context) {
  std::vector<io::FilePart> files = io::list_files(paths, context);
  std::erase_if(files, [&](const io::FilePart& file) {
    std::error_code error;
    return !options.metadata.empty() &&
           std::filesystem::equivalent(file.path, options.metadata, error);
  });
  return files;
}

}  // namespace

void build_index(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                 const Context& context, std::uint64_t fingerprint, std::size_t chunk_bytes) {
  // A third of the budget each: the forms of the tokens, the segments, and room for the dictionary.
  const std::uint64_t share = options.memory_bytes / 3;
  const std::optional<text::MetadataTable> named_table = read_named_table(options, context);
  text::ChunkReader reader(list_texts(paths, options, context), {options.text}, context,
                           chunk_bytes);
  io::ContainerWriter out(file, kIndexKind);
  io::Spool forms(share, context.temp_directory);
  Dictionary dictionary =
      read_forms(reader, options, context, [&](std::span<const std::uint32_t> ids) {
        forms.append(bytes_of(ids));
        out.append(bytes_of(ids));
      });
  if (forms.size() == 0) corpus::throw_no_words(paths);
  out.end_section();
  AttributeBuilder attributes;
  write_dictionary(dictionary, [&] { attributes.build(dictionary, options.text); }, context, out);
  out.add_section(bytes_of(dictionary.document_starts));
  write_list(dictionary.names, out);
  write_list(dictionary.preambles, out);
  for (const text::MetadataTable& table : reader.tables())
    dictionary.fields.apply(table, dictionary.names, context);
  if (named_table) dictionary.fields.apply(*named_table, dictionary.names, context);
  dictionary.fields.write(out);
  attributes.write_and_free(out);

  std::array<std::uint64_t, kSettingCount> settings{};
  settings[kSegmentTokens] = std::clamp<std::uint64_t>(
      share / base::thread_count(context) / SegmentEncoder::kBytesPerToken, 64,
      SegmentEncoder::kMostTokens);
  settings[kTokenizerVersion] = text::kTokenizerVersion;
  settings[kTokenization] = static_cast<std::uint64_t>(options.text.tokenization);
  settings[kLowercase] = options.text.lowercase ? 1 : 0;
  settings[kKeepHyphens] = options.text.keep_hyphens ? 1 : 0;
  settings[kZeroDigits] = options.text.zero_digits ? 1 : 0;
  settings[kSourceFingerprint] = fingerprint;
  settings[kHasGivenTokens] = attributes.has_given_tokens() ? 1 : 0;
  const SentenceHints hints(dictionary, options.text.sentences, context);
  write_postings(forms, dictionary, hints, settings[kSegmentTokens], context, out);
  out.add_section(bytes_of(settings));
  out.finish();
}

Index build_temporary_index(std::span<const std::string> paths, const IndexOptions& options,
                            const Context& context) {
  const std::string path = io::temporary_name(io::temporary_folder(context.temp_directory));
  OutputFile file(path);
  build_index(paths, file, options, context);
  file.commit();
  const std::unique_ptr<const char, int (*)(const char*)> remover(path.c_str(), unlink);
  return Index::open(path);
}

}  // namespace wordwarp::concord
