#include <algorithm>

#include "kernels/tag.hpp"
#include "tagger/scorer.hpp"

namespace wordwarp::tagger {
namespace {

struct DeviceModel {
  DeviceModel(const Model& model, int device)
      : gpu(device),
        pairs(model.pair_weights.rows().size()),
        xpos(model.xpos_weights.rows().size()) {
    const device::Stream stream;
    stream.upload(model.pair_weights.rows(), pairs);
    stream.upload(model.xpos_weights.rows(), xpos);
    stream.upload(std::span(&model.tagset, 1), tagset);
    stream.synchronize();
    network = {{pairs.data(), model.pair_weights.view().bits},
               {xpos.data(), model.xpos_weights.view().bits},
               tagset.data()};
  }

  int gpu;
  device::Buffer<WeightRow> pairs;
  device::Buffer<WeightRow> xpos;
  device::Buffer<Tagset> tagset{1};
  Network network{};
};

/// Returns whether it had to grow, and so lost its contents.
template <typename T>
bool make_room(device::Buffer<T>& buffer, std::size_t size) {
  if (size <= buffer.size()) return false;
  buffer = device::Buffer<T>(2 * size);
  return true;
}

/// The words stay on the device, so a batch sends only its new ones and its tokens.
class CudaScorer final : public Scorer {
 public:
  explicit CudaScorer(std::shared_ptr<const DeviceModel> model) : model_(std::move(model)) {}

  void score(const Batch& batch, std::span<Tags> tags) override {
    device::use_device(model_->gpu);
    const device::Finisher finisher(stream_);
    const std::size_t old_words = make_room(words_, batch.words.size()) ? 0 : batch.old_words;
    make_room(tokens_, batch.tokens.size());
    make_room(stretches_, batch.stretches.size());
    make_room(ways_, batch.tokens.size() * kLanes);
    make_room(tags_, batch.tokens.size());
    stream_.upload(batch.words.subspan(old_words), words_, old_words);
    stream_.upload(batch.tokens, tokens_);
    stream_.upload(batch.stretches, stretches_);
    kernels::tag({model_->network, words_.data(), tokens_.data(), stretches_.data(), ways_.data(),
                  tags_.data()},
                 static_cast<std::uint32_t>(batch.stretches.size()), stream_);
    stream_.download(tags_, tags);
    stream_.synchronize();
  }

 private:
  std::shared_ptr<const DeviceModel> model_;
  device::Buffer<WordRow> words_{0};
  device::Buffer<std::uint32_t> tokens_{0};
  device::Buffer<Stretch> stretches_{0};
  device::Buffer<std::uint8_t> ways_{0};
  device::Buffer<Tags> tags_{0};
  device::Stream stream_;
};

}  // namespace

ScorerFactory upload_model(const Model& model, const Gpu& gpu) {
  device::use_device(gpu.id);
  return [on_device =
              std::make_shared<const DeviceModel>(model, gpu.id)]() -> std::unique_ptr<Scorer> {
    device::use_device(on_device->gpu);
    return std::make_unique<CudaScorer>(on_device);
  };
}

}  // namespace wordwarp::tagger
