#include "concord/build_index.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/form_reader.hpp"
#include "concord/index_data.hpp"
#include "concord/postings.hpp"
#include "corpus/read_corpus.hpp"
#include "corpus/vocabulary.hpp"
#include "io/spool.hpp"
#include "text/collation.hpp"
#include "text/tokenizer.hpp"

namespace wordwarp::concord {
namespace {

using base::bytes_of;

void write_list(const base::WordList& list, io::ContainerWriter& out) {
  out.add_section(bytes_of(list.offsets()));
  out.add_section(list.text());
}

FormRecord record_of(std::string_view form, std::uint16_t token_size, std::string& long_text) {
  FormRecord record{};
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < ' '; };
  if (form.size() <= record.bytes.size() && std::ranges::none_of(form, is_control)) {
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
    records.push_back(record_of(dictionary.forms[id], dictionary.token_sizes[id], long_text));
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
void write_dictionary(Dictionary& dictionary, const Context& context, io::ContainerWriter& out) {
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      dictionary.types.size(), [&](std::size_t id) { return dictionary.types[id]; }, "", context);
  SortedTypes sorted;
  base::parallel_for(2, base::thread_count(context), [&](std::size_t task, unsigned) {
    if (task == 1) {
      sorted = sort_types(dictionary.types, ranks);
      return;
    }
    write_forms(dictionary, out);
    dictionary.forms = {};
    for (std::uint32_t& type : dictionary.type_of_form) type = ranks[type];
    out.add_section(bytes_of(dictionary.type_of_form));
  });
  write_list(sorted.list, out);
  out.add_section(bytes_of(sorted.slots));
}

void write_postings(const io::Spool& forms, const Dictionary& dictionary,
                    std::uint64_t segment_tokens, const Context& context,
                    io::ContainerWriter& out) {
  struct Task {
    SegmentEncoder encoder;
    std::uint64_t first = 0;
    std::vector<std::uint32_t> ids;
    std::string_view encoded;
  };
  const std::uint64_t tokens = dictionary.document_starts.back();
  std::vector<Task> tasks;
  while (tasks.size() < base::thread_count(context))
    tasks.push_back({SegmentEncoder(dictionary.types.size())});
  std::uint64_t taken = 0;
  std::vector<std::uint64_t> offsets{0};

  const auto take = [&](unsigned i) {
    tasks[i].first = std::exchange(taken, taken + segment_tokens);
    return tasks[i].first < tokens;
  };
  const auto encode = [&](unsigned i) {
    Task& task = tasks[i];
    task.ids.resize(std::min(segment_tokens, tokens - task.first));
    forms.read(task.first * sizeof(std::uint32_t), base::writable_bytes_of(task.ids));
    for (std::uint32_t& id : task.ids) id = dictionary.type_of_form[id];
    task.encoded = task.encoder.encode(task.ids);
  };
  const auto write = [&](unsigned i) {
    out.append(tasks[i].encoded);
    offsets.push_back(offsets.back() + tasks[i].encoded.size());
    base::report_progress(context,
                          {"indexing", "words", tasks[i].first + tasks[i].ids.size(), tokens});
  };
  base::run_pipeline(base::thread_count(context), {take, encode, write});
  out.end_section();
  out.add_section(bytes_of(offsets));
}

}  // namespace

void build_index(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                 const Context& context, std::uint64_t fingerprint, std::size_t chunk_bytes) {
  // A third of the budget each: the forms of the tokens, the segments, and room for the dictionary.
  const std::uint64_t share = options.memory_bytes / 3;
  text::ChunkReader reader(paths, options.text, context, chunk_bytes);
  io::ContainerWriter out(file, kIndexKind);
  io::Spool forms(share, context.temp_directory);
  Dictionary dictionary =
      read_forms(reader, options, context, [&](std::span<const std::uint32_t> ids) {
        forms.append(bytes_of(ids));
        out.append(bytes_of(ids));
      });
  if (forms.size() == 0) corpus::throw_no_words(paths);
  out.end_section();
  write_dictionary(dictionary, context, out);
  out.add_section(bytes_of(dictionary.document_starts));
  write_list(dictionary.names, out);
  write_list(dictionary.preambles, out);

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
  write_postings(forms, dictionary, settings[kSegmentTokens], context, out);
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
