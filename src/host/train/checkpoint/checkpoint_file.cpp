#include "train/checkpoint/checkpoint_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/bytes.hpp"
#include "base/word_table.hpp"
#include "io/container_writer.hpp"
#include "text/unicode.hpp"
#include "train/model/finished_model.hpp"
#include "train/options.hpp"
#include "vectors/table.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

enum Section : std::uint8_t {
  kSettings,
  kCorpus,
  kLosses,
  kLeft,
  kWordOffsets,
  kWordText,
  kCounts,
  kBuckets,
  kWordInputs,
  kBucketInputs,
  kWordOutputs,
  kNodeOutputs,
  kNotes,
  kSections,
};
constexpr std::array<std::string_view, kSections> kSectionNames{
    "settings", "corpus", "losses",         "left",    "words.starts",  "words.text", "counts",
    "buckets",  "inputs", "buckets.inputs", "outputs", "nodes.outputs", "notes"};
constexpr io::FileKind kCheckpoint{2, 2, "a checkpoint",
                                   "name one that --checkpoint wrote, or remove it to start afresh",
                                   kSectionNames};

static_assert(sizeof(Loss) == 16 && sizeof(base::Stretch) == 16, "stored as two 8-byte fields");

std::size_t word_output_count(const TrainOptions& options, std::size_t words) {
  return options.negative > 0 ? words * output_blocks(options) : 0;
}

std::size_t node_output_count(const TrainOptions& options, std::size_t words) {
  return options.hierarchical_softmax ? (words - 1) * output_blocks(options) : 0;
}

std::span<float> word_input(const Job& job, std::size_t word) {
  return job.weights->input.row(job.layout->own_row(static_cast<std::uint32_t>(word)));
}

void write_sections(io::ContainerWriter writer, const Job& job, const corpus::CorpusData& corpus,
                    const RunState& state) {
  const TrainOptions& options = *job.options;
  const Layout& layout = *job.layout;
  const base::WordList& words = corpus.vocabulary.words;
  writer.add_section(Settings{corpus.options, options}.to_text());
  writer.add_section(base::bytes_of(std::array{job.tokens, state.corpus_fingerprint}));
  writer.add_section(base::bytes_of(state.losses));
  writer.add_section(base::bytes_of(state.left));
  writer.add_section(base::bytes_of(words.offsets()));
  writer.add_section(words.text());
  writer.add_section(base::bytes_of(corpus.vocabulary.counts));

  const auto add_rows = [&](std::size_t count, const auto& row_at) {
    for (std::size_t i = 0; i < count; ++i) writer.append(base::bytes_of(row_at(i)));
    writer.end_section();
  };
  const std::vector<vectors::BucketRow>& buckets = layout.bucket_rows();
  const std::size_t blocks = output_blocks(options);
  add_rows(buckets.size(), [&](std::size_t i) { return std::span(&buckets[i].bucket, 1); });
  add_rows(words.size(), [&](std::size_t i) { return word_input(job, i); });
  add_rows(buckets.size(), [&](std::size_t i) { return job.weights->input.row(buckets[i].row); });
  add_rows(word_output_count(options, words.size()),
           [&](std::size_t i) { return layout.word_output(*job.weights, i / blocks, i % blocks); });
  add_rows(node_output_count(options, words.size()),
           [&](std::size_t i) { return layout.node_output(*job.weights, i / blocks, i % blocks); });
  writer.add_section({});
  writer.finish();
}

}  // namespace

std::uint64_t checkpoint_bytes(const TrainOptions& options, const Layout& layout) {
  const std::size_t words = layout.input_rows() - layout.bucket_rows().size();
  return (layout.input_rows() + word_output_count(options, words) +
          node_output_count(options, words)) *
         options.dim * sizeof(float);
}

void write_checkpoint(const Job& job, const corpus::CorpusData& corpus, const RunState& state) {
  OutputFile file(job.options->checkpoint);
  write_sections({file, kCheckpoint}, job, corpus, state);
  file.commit();
}

Checkpoint copy_model(const Job& job, const corpus::CorpusData& corpus, const RunState& state) {
  constexpr std::uint64_t kMostInMemory = std::uint64_t{1} << 30;
  const bool is_small = checkpoint_bytes(*job.options, *job.layout) < kMostInMemory / 2;
  auto spool =
      std::make_shared<io::Spool>(is_small ? kMostInMemory : 0, job.context->temp_directory);
  std::string pending;  // Rows come one by one, and a spool on disk has no buffer.
  const auto append = [&](std::string_view bytes) {
    if (pending.append(bytes).size() < std::size_t{256} << 10) return;
    spool->append(pending);
    pending.clear();
  };
  write_sections({append, kCheckpoint}, job, corpus, state);
  spool->append(pending);
  return Checkpoint(std::make_shared<CheckpointFile>(std::move(spool)));
}

CheckpointFile::CheckpointFile(const std::string& path, const Context& context)
    : container_(path, kCheckpoint) {
  container_.verify(context);
  read_parts();
}

CheckpointFile::CheckpointFile(std::shared_ptr<io::Spool> spool)
    : container_(std::move(spool), kCheckpoint) {
  read_parts();
}

void CheckpointFile::save(OutputFile& file, std::string_view notes,
                          const NamedSections& more) const {
  io::ContainerWriter writer(file, kCheckpoint);
  for (std::size_t section = 0; section < kSections; ++section)
    writer.add_section(section == kNotes ? notes : container_.section(section));
  for (const auto& [name, bytes] : more) {
    writer.begin_section(name);
    writer.add_section(bytes);
  }
  writer.finish();
}

std::string_view CheckpointFile::notes() const { return container_.section(kNotes); }

void CheckpointFile::read_parts() {
  read_settings();
  read_state();
  read_vocabulary();
  check_weight_sizes();
}

void CheckpointFile::read_settings() {
  const std::optional<Settings> settings = Settings::from_text(container_.section(kSettings));
  if (!settings) container_.throw_damaged("its settings");
  settings_ = *settings;
  try {
    check_options(settings_.training);
  } catch (const UsageError&) {
    container_.throw_damaged("its settings");
  }
}

void CheckpointFile::read_state() {
  const auto facts = base::values_in<std::uint64_t>(container_.section(kCorpus));
  const auto losses = base::values_in<Loss>(container_.section(kLosses));
  const auto left = base::values_in<base::Stretch>(container_.section(kLeft));
  if (facts.size() != 2 || losses.empty() ||
      std::cmp_greater(losses.size(), settings_.training.epochs))
    container_.throw_damaged("its progress");
  tokens_ = facts[0];
  std::uint64_t reached = 0;
  for (const base::Stretch& stretch : left) {
    if (stretch.begin < reached || stretch.end <= stretch.begin || stretch.end > tokens_)
      container_.throw_damaged("its progress");
    reached = stretch.end;
  }
  state_ = {{losses.begin(), losses.end()}, {left.begin(), left.end()}, facts[1]};
}

void CheckpointFile::read_vocabulary() {
  const auto offsets = base::values_in<std::uint64_t>(container_.section(kWordOffsets));
  const auto counts = base::values_in<std::uint64_t>(container_.section(kCounts));
  const std::string_view text = container_.section(kWordText);
  if (counts.empty() || offsets.size() != counts.size() + 1 || !std::ranges::is_sorted(offsets) ||
      offsets.back() > text.size() || std::ranges::count(counts, 0) > 0) {
    container_.throw_damaged("its words");
  }
  base::WordTable words;
  for (std::size_t id = 0; id < counts.size(); ++id) {
    const std::string_view word = text.substr(offsets[id], offsets[id + 1] - offsets[id]);
    if (!text::is_utf8(word) || words.intern(word) != id) container_.throw_damaged("its words");
  }
  *vocabulary_ = {std::move(words).take_words(), {counts.begin(), counts.end()}};
}

void CheckpointFile::check_weight_sizes() const {
  const TrainOptions& options = settings_.training;
  const std::size_t words = vocabulary_->counts.size();
  const std::size_t buckets = container_.section(kBuckets).size() / sizeof(std::uint32_t);
  for (const auto& [section, rows] : {std::pair{kWordInputs, words},
                                      {kBucketInputs, buckets},
                                      {kWordOutputs, word_output_count(options, words)},
                                      {kNodeOutputs, node_output_count(options, words)}}) {
    if (container_.section(section).size() != rows * options.dim * sizeof(float))
      container_.throw_damaged("its weights");
  }
}

void CheckpointFile::load_weights(const Job& job, const base::WordList& words,
                                  bool has_same_tree) const {
  const TrainOptions& options = settings_.training;
  const Layout& layout = *job.layout;
  const auto load = [&](Section section, std::size_t row, std::span<float> to) {
    const auto values = base::values_in<float>(container_.section(section));
    std::ranges::copy(values.subspan(row * to.size(), to.size()), to.begin());
  };
  base::WordTable ids;
  for (std::size_t id = 0; id < words.size(); ++id) ids.intern(words[id]);

  const std::size_t blocks = output_blocks(options);
  const std::size_t stored_words = vocabulary_->counts.size();
  for (std::size_t stored = 0; stored < stored_words; ++stored) {
    const std::optional<std::uint32_t> id = ids.find(vocabulary_->words[stored]);
    if (!id) {
      throw UsageError(
          fmt::format("the corpus lacks words of {}; read it with that checkpoint's "
                      "corpus_options()",
                      path()));
    }
    load(kWordInputs, stored, word_input(job, *id));
    for (std::size_t block = 0; block < word_output_count(options, 1); ++block)
      load(kWordOutputs, (stored * blocks) + block, layout.word_output(*job.weights, *id, block));
  }
  for (std::size_t i = 0; has_same_tree && i < node_output_count(options, stored_words); ++i)
    load(kNodeOutputs, i, layout.node_output(*job.weights, i / blocks, i % blocks));

  const auto buckets = base::values_in<std::uint32_t>(container_.section(kBuckets));
  const std::vector<vectors::BucketRow>& rows = layout.bucket_rows();
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    const auto found = std::ranges::lower_bound(rows, buckets[i], {}, &vectors::BucketRow::bucket);
    if (found == rows.end() || found->bucket != buckets[i]) container_.throw_damaged("its buckets");
    load(kBucketInputs, i, job.weights->input.row(found->row));
  }
}

Vectors CheckpointFile::vectors(const Context& context) const {
  const TrainOptions& options = settings_.training;
  const auto buckets = base::values_in<std::uint32_t>(container_.section(kBuckets));
  const auto words = static_cast<std::uint32_t>(vocabulary_->counts.size());
  base::Matrix inputs(words + buckets.size(), options.dim);
  std::size_t row = 0;
  for (const Section section : {kWordInputs, kBucketInputs}) {
    const auto values = base::values_in<float>(container_.section(section));
    for (std::size_t at = 0; at < values.size(); at += options.dim)
      std::ranges::copy(values.subspan(at, options.dim), inputs.row(row++).begin());
  }
  const std::shared_ptr<vectors::Table> table = describe_model(*vocabulary_, tokens_, options);
  if (!options.subwords) {
    table->rows = std::move(inputs);
    return Vectors(table);
  }
  vectors::Subwords subwords{*options.subwords, std::move(inputs)};
  for (std::uint32_t word = 0; word < words; ++word) subwords.word_rows.push_back(word);
  for (std::uint32_t i = 0; i < buckets.size(); ++i)
    subwords.bucket_rows.push_back({buckets[i], words + i});
  table->rows = subwords.compose_all(table->words.words(), context);
  table->subwords = std::move(subwords);
  return Vectors(table);
}

}  // namespace wordwarp::training
