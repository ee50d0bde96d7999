#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "concord/index/alphabet.hpp"
#include "concord/index/layer_view.hpp"
#include "concord/query/subcorpus.hpp"
#include "concord/resident/slab_stream.hpp"
#include "device/workspace.hpp"
#include "kernels/corpus/slab.hpp"

namespace wordwarp::concord {

/// One GPU's share of an index. A job first asks for the tables and layers that it needs, which
/// stay for later jobs, and then goes through the share in slabs. The GPU must be current.
class Card {
 public:
  /// The widest margin that a job may ask for: two matches and two spans.
  static constexpr std::uint32_t kMostMargin = 4096;

  Card(const IndexData& index, const Gpu& gpu, base::Stretch share, std::uint64_t memory_cap);

  void use() const { device::use_device(space_->gpu().id); }
  [[nodiscard]] const IndexData& index() const { return *index_; }
  [[nodiscard]] device::Workspace& space() const { return *space_; }
  [[nodiscard]] base::Stretch share() const { return share_; }
  /// The time spent so far on uploading what the card keeps.
  [[nodiscard]] double upload_seconds() const { return upload_seconds_; }
  [[nodiscard]] bool keeps_forms() const;

  /// Returns the table's address on the device. `make` is called only if the card lacks that name.
  template <typename T>
  const T* table(const std::string& name, std::uint64_t size,
                 const std::function<std::vector<T>()>& make) {
    return static_cast<const T*>(keep(name, size * sizeof(T), [&](void* to) {
      space_->send_bytes(to, make().data(), size * sizeof(T));
    }));
  }
  /// The same for a table that is known by a digest of its contents. A small one is sent each time.
  template <typename T>
  const T* table(std::span<const T> values) {
    return static_cast<const T*>(keep_by_contents(base::bytes_of(values)));
  }

  kernels::Stretches documents();
  /// Null stands for the whole corpus.
  kernels::Stretches parts(const Subcorpus* subcorpus);
  kernels::Stretches stretches(std::span<const base::Stretch> bare);
  kernels::Words words(const Alphabet& alphabet);

  /// Adds a layer's column to the job's slabs. With no layer, the values are the forms.
  kernels::Values values(const std::optional<LayerView>& by_token);
  void add_sentences();

  /// Uploads the job's columns that are worth keeping. Call it before memory is taken for work.
  void keep_columns(const Context& context);

  /// `visit` may take `bytes_per_token` of the workspace for each token of the slab. That memory is
  /// freed when it returns.
  void for_each_slab(std::uint32_t margin, std::uint64_t bytes_per_token, const Context& context,
                     const std::function<void(const kernels::Slab&)>& visit);

  /// Call this after any job, even one that failed.
  void end_job() noexcept;

 private:
  [[nodiscard]] TokenColumn forms_column() const;
  /// Adds a margin on each side, and starts at a token that begins a byte in every column.
  [[nodiscard]] base::Stretch widened(base::Stretch tokens, std::uint32_t margin) const;
  const void* keep(const std::string& name, std::uint64_t bytes,
                   const std::function<void(void*)>& fill);
  const void* keep_by_contents(std::string_view bytes);
  void upload(const TokenColumn& column, char* to, const Context& context) const;
  kernels::Slab slab_at(base::Stretch own, base::Stretch held,
                        std::span<const char* const> streamed);

  const IndexData* index_;
  base::Stretch share_;
  /// The size of each of the stream's buffers. The stream is made when a column is too large to
  /// keep.
  std::uint64_t slot_bytes_ = 0;
  std::unique_ptr<SlabStream> stream_;
  std::unique_ptr<device::Workspace> space_;
  double upload_seconds_ = 0;

  /// The job's columns, the forms first, and each one's address, which is null if it is streamed.
  std::vector<TokenColumn> columns_;
  std::vector<const char*> kept_;
  bool has_sentences_ = false;
  const std::uint8_t** planes_ = nullptr;
};

/// The cards that share an index, in the order of their shares.
class Cards {
 public:
  Cards(const IndexData& index, std::span<const Gpu> gpus, std::uint64_t memory_cap);

  [[nodiscard]] std::size_t size() const { return cards_.size(); }
  Card& operator[](std::size_t number) const { return *cards_[number]; }

  /// Runs `work` on one thread for each card, with that card's GPU current.
  void for_each(const std::function<void(Card&, std::size_t number)>& work) const;
  /// Makes each card's later work wait until all cards have done what is queued now.
  void meet() const;

  /// Uploads the tables and the column that most jobs need.
  void upload(const Context& context) const;
  /// Runs a job. If what the cards had kept left it no room, it runs once more on empty cards.
  void run(const std::function<void()>& job) const;

 private:
  std::vector<std::unique_ptr<Card>> cards_;
};

}  // namespace wordwarp::concord
