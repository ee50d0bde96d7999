#pragma once

#include <cstddef>
#include <cstdint>

#include "device/resources.hpp"
#include "kernels/train_arguments.hpp"
#include "train/engine.hpp"
#include "train/run/staleness.hpp"

namespace wordwarp::training {

/// The weights and the tables, on the current device.
class DeviceModel {
 public:
  /// The input matrix is followed by `spare_rows`, for kernels' own use.
  DeviceModel(const Job& job, const StalenessPlan& plan, std::size_t spare_rows);
  static std::uint64_t bytes_needed(const Job& job, std::size_t spare_rows);

  /// Both wait for the stream.
  void upload(const StalenessPlan& plan, const device::Stream& stream) const;
  void download_weights(const device::Stream& stream) const;

  [[nodiscard]] kernels::ModelView view() const;
  [[nodiscard]] WindowSampler sampler(std::uint64_t epoch_key) const;

 private:
  struct Lists {
    explicit Lists(const OwnedLists& lists)
        : starts(lists.starts.size()), items(lists.items.size()) {}
    void upload(const OwnedLists& lists, const device::Stream& stream) const;
    [[nodiscard]] WordLists view() const {
      return starts.size() == 0 ? WordLists{} : WordLists{starts.data(), items.data()};
    }

    device::Buffer<std::uint64_t> starts;
    device::Buffer<std::uint32_t> items;
  };

  Job job_;
  device::Buffer<float> input_;
  device::Buffer<float> output_;
  device::Buffer<std::uint32_t> keep_thresholds_;
  device::Buffer<AliasSlot> noise_;
  device::Buffer<Place> places_;
  device::Buffer<std::uint8_t> radii_;
  device::Buffer<float> input_ceilings_;
  device::Buffer<float> output_ceilings_;
  float tolerance_across_;
  Lists pieces_;
  Lists paths_;
};

}  // namespace wordwarp::training
