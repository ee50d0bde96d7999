#include "train/held/held_model.hpp"

#include <algorithm>
#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/token_id.hpp"
#include "device/choose.hpp"
#include "train/checkpoint/checkpoint_file.hpp"
#include "train/checkpoint/start.hpp"
#include "train/choose_engine.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/run/driver.hpp"
#include "train/run/epochs.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

std::vector<std::uint32_t> by_falling_count(std::span<const std::uint64_t> counts) {
  std::vector<std::uint32_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t row) { return counts[row]; });
  return order;
}

corpus::Vocabulary in_order(const base::WordList& words, std::span<const std::uint64_t> counts,
                            std::span<const std::uint32_t> order) {
  if (order.empty() || words.size() != counts.size())
    throw UsageError("a model needs words, and a count for each");
  corpus::Vocabulary vocabulary;
  for (const std::uint32_t row : order) {
    vocabulary.words.push_back(words[row]);
    vocabulary.counts.push_back(std::max<std::uint64_t>(counts[row], 1));
  }
  return vocabulary;
}

bool is_zero(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return value == 0; });
}

bool asks_for_gpu(const TrainOptions& options) {
  return device::asks_for_gpu(options.placement) || options.kernel == Kernel::kGemm;
}

}  // namespace

HeldModel::HeldModel(const base::WordList& words, std::span<const std::uint64_t> counts,
                     const TrainOptions& options)
    : shape_(options),
      caller_rows_(by_falling_count(counts)),
      vocabulary_(in_order(words, counts, caller_rows_)),
      tables_(vocabulary_.counts, options),
      layout_(vocabulary_.words, tables_, options),
      input_owners_(layout_.input_rows()) {
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    if (ids_.intern(vocabulary_.words[word]) != word)
      throw UsageError("the model has one key twice");
    input_owners_[layout_.own_row(word)] = caller_rows_[word];
  }
  for (const auto [bucket, row] : layout_.bucket_rows())
    input_owners_[row] = static_cast<std::uint32_t>(words.size()) + bucket;
}

void HeldModel::check_sizes(const HeldWeights& held) const {
  const std::size_t words = ids_.size();
  const std::size_t buckets = shape_.subwords ? shape_.subwords->buckets : 0;
  const std::size_t outputs = words * output_blocks(shape_) * shape_.dim;
  const bool fits = held.inputs.size() == words * shape_.dim &&
                    held.buckets.size() == buckets * shape_.dim &&
                    (shape_.negative == 0 || held.outputs.size() == outputs) &&
                    (!shape_.hierarchical_softmax || held.nodes.size() == outputs) &&
                    (held.input_shares.empty() || held.input_shares.size() == words) &&
                    (held.bucket_shares.empty() || held.bucket_shares.size() == buckets);
  if (!fits)
    throw UsageError("the model's weights do not have a row for each of its words and buckets");
}

HomeRow HeldModel::input_home(const HeldWeights& held, std::uint32_t row) const {
  const bool is_word = input_owners_[row] < ids_.size();
  const std::size_t own = input_owners_[row] - (is_word ? 0 : ids_.size());
  const std::span<const float> shares = is_word ? held.input_shares : held.bucket_shares;
  return {&(is_word ? held.inputs : held.buckets)[own * shape_.dim],
          shares.empty() ? 1 : shares[own]};
}

float* HeldModel::output_home(const HeldWeights& held, bool is_node, std::size_t index,
                              std::size_t block) const {
  // A tree has one node fewer than words, which leaves the last row over.
  const std::size_t words = ids_.size();
  const std::size_t row = is_node ? ((2 * words) - 2 - index) % words : caller_rows_[index];
  return &(is_node ? held.nodes
                   : held.outputs)[((row * output_blocks(shape_)) + block) * shape_.dim];
}

template <typename Visit>
void HeldModel::pair_rows(Weights& weights, const HeldWeights& held, const Context& context,
                          const Visit& visit) const {
  const std::size_t blocks = output_blocks(shape_);
  const auto visit_outputs = [&](std::size_t index) {
    for (std::size_t block = 0; block < blocks; ++block) {
      if (shape_.negative > 0)
        visit(layout_.word_output(weights, index, block), output_home(held, false, index, block));
      if (shape_.hierarchical_softmax)
        visit(layout_.node_output(weights, index, block), output_home(held, true, index, block));
    }
  };
  base::parallel_ranges(layout_.input_rows(), 4096, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) {
                            visit(weights.input.row(row), input_home(held, row).values);
                            if (row < ids_.size()) visit_outputs(row);
                          }
                        });
}

Weights HeldModel::copy_of(const HeldWeights& held, const Context& context) const {
  require_memory(shape_, ids_.size(), layout_.bucket_rows().size(), context);
  Weights weights = layout_.zero_weights();
  pair_rows(weights, held, context, [](std::span<float> own, const float* home) {
    std::copy_n(home, own.size(), own.begin());
  });
  return weights;
}

void HeldModel::initialize(const HeldWeights& held, std::size_t first_new,
                           std::uint64_t seed) const {
  check_sizes(held);
  for (std::uint32_t row = 0; row < input_owners_.size(); ++row) {
    const std::span values(input_home(held, row).values, shape_.dim);
    const bool is_new =
        input_owners_[row] < ids_.size() ? input_owners_[row] >= first_new : is_zero(values);
    if (is_new) randomize_input(seed, row, values);
  }
}

corpus::CorpusData HeldModel::renumber(const corpus::CorpusData& text,
                                       const Context& context) const {
  constexpr std::size_t kIdsAtOnce = std::size_t{1} << 18;
  std::vector<std::uint32_t> own_ids(text.vocabulary.counts.size());
  for (std::size_t id = 0; id < own_ids.size(); ++id)
    own_ids[id] = ids_.find(text.vocabulary.words[id]).value_or(base::WordTable::kMissing);
  corpus::CorpusData own{
      .storage = std::make_unique<io::Spool>(text.options.memory_bytes, context.temp_directory)};
  std::vector<std::uint32_t> kept;
  std::uint32_t start = 0;
  for (std::size_t first = 0; first < text.ids.size(); first += kIdsAtOnce) {
    base::throw_if_cancelled(context);
    const auto some = text.ids.subspan(first, std::min(kIdsAtOnce, text.ids.size() - first));
    kept.clear();
    for (const std::uint32_t token : some) {
      start |= token & base::kSentenceStart;
      const std::uint32_t id = own_ids[base::word_of(token)];
      if (id != base::WordTable::kMissing) kept.push_back(id | std::exchange(start, 0));
    }
    own.storage->append(base::bytes_of(kept));
    text.storage->release(base::bytes_of(some));
  }
  own.ids = base::values_in<std::uint32_t>(own.storage->seal(own.storage->size()));
  own.shard = corpus::Shard::whole(own.ids.size());
  return own;
}

HeldModel::Trained HeldModel::train(const Corpus& text, const HeldWeights& held,
                                    const TrainOptions& options, base::Stretch epochs,
                                    const Context& context) const {
  check_sizes(held);
  const bool has_shares = !held.input_shares.empty() || !held.bucket_shares.empty();
  const bool can_stay = !asks_for_gpu(options) && !has_position_blocks(options);
  if (has_shares && !can_stay)
    throw UsageError(
        "rows can be locked only for skip-gram and CBOW on the CPU; leave out --backend and "
        "--devices");
  const corpus::CorpusData data = renumber(text.data(), context);
  if (data.ids.empty()) return {};
  // Copying the whole model would take longer than training such a text on one thread.
  const bool is_short =
      data.ids.size() * epochs.size() < layout_.input_rows() && !options.reproducible;
  const bool stays = has_shares || (is_short && can_stay);
  Context own_context = context;
  if (stays && is_short) own_context.threads = 1;

  Weights weights = stays ? layout_.zero_weights() : copy_of(held, context);
  Job job{&options, &tables_, &layout_, &weights, data.ids.size(), &own_context, &data};
  job.has_learnt = !is_zero(
      {output_home(held, shape_.negative == 0, 0, 0), static_cast<std::size_t>(shape_.dim)});
  const std::uint32_t kinds = layout_.rows().word_spacing;
  const RowHome inputs = [&](std::uint32_t row) { return input_home(held, row); };
  const RowHome outputs = [&](std::uint32_t row) {
    const bool is_node = shape_.hierarchical_softmax && row % kinds == kinds - 1;
    return HomeRow{output_home(held, is_node, row / kinds, 0), 1};
  };
  if (stays) std::tie(job.input_home, job.output_home) = std::pair(&inputs, &outputs);
  RunState state{.losses = std::vector<Loss>(epochs.begin),
                 .epochs_put_off = options.epochs - static_cast<int>(epochs.end)};
  TrainResult result{Vectors(nullptr)};
  const std::unique_ptr<Engine> engine = stays ? make_cpu_engine(job) : start_engine(job);
  if (epochs.begin == 0) {
    tell(context, Severity::kInfo,
         "training on " + engine->backend() + " (" + engine->hardware() + ")");
  }
  run_epochs(job, data, *engine, own_context, state, result);
  if (!stays)
    pair_rows(weights, held, context,
              [](std::span<const float> own, float* home) { std::ranges::copy(own, home); });
  Trained trained{.tokens = data.ids.size()};
  for (const Loss& loss : state.losses) trained.loss += loss;
  return trained;
}

Checkpoint HeldModel::to_checkpoint(const HeldWeights& held, const TrainOptions& options,
                                    const CorpusOptions& reading, bool is_finished,
                                    const Context& context) const {
  check_sizes(held);
  Weights weights = copy_of(held, context);
  const std::uint64_t tokens = std::reduce(vocabulary_.counts.begin(), vocabulary_.counts.end());
  const RunState state =
      is_finished ? RunState{std::vector<Loss>(options.epochs)} : RunState{{Loss()}, {{0, tokens}}};
  return copy_model({&options, &tables_, &layout_, &weights, tokens, &context},
                    {.vocabulary = vocabulary_, .options = reading}, state);
}

std::vector<std::int64_t> HeldModel::path_to(std::string_view word) const {
  const std::optional<std::uint32_t> id = ids_.find(word);
  const ModelRows rows = layout_.rows();
  std::vector<std::int64_t> path;
  for (std::uint32_t turn = 0; id && rows.paths.exist() && turn < rows.paths.size_of(*id); ++turn) {
    const std::uint32_t target = rows.paths.of(*id)[turn];
    const auto node =
        static_cast<std::int64_t>(ids_.size() - 2 - (row_of(target) / rows.word_spacing));
    path.push_back(target >= kTrueTarget ? -node - 1 : node);
  }
  return path;
}

}  // namespace wordwarp::training
