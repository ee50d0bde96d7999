#include "train/cuda/device_model.hpp"

namespace wordwarp::training {
namespace {

std::size_t input_floats(const Job& job, std::size_t spare_rows) {
  return (job.weights->input.rows() + spare_rows) * job.weights->input.stride();
}

}  // namespace

DeviceModel::DeviceModel(const Job& job, const StalenessPlan& plan, std::size_t spare_rows)
    : job_(job),
      input_(input_floats(job, spare_rows)),
      output_(job.weights->output.padded().size()),
      keep_thresholds_(job.tables->keep_thresholds().size()),
      noise_(job.tables->noise().size()),
      places_(job.tables->places().size()),
      radii_(job.tables->radii().size()),
      input_ceilings_(plan.input_ceilings.size()),
      output_ceilings_(plan.output_ceilings.size()),
      tolerance_across_(plan.tolerance_across),
      pieces_(job.layout->pieces()),
      paths_(job.layout->paths()) {}

std::uint64_t DeviceModel::bytes_needed(const Job& job, std::size_t spare_rows) {
  std::uint64_t bytes = (input_floats(job, spare_rows) * sizeof(float)) +
                        job.weights->output.padded().size_bytes() +
                        job.tables->noise().size_bytes();
  for (const OwnedLists* lists : {&job.layout->pieces(), &job.layout->paths()}) {
    bytes += std::span(lists->starts).size_bytes() + std::span(lists->items).size_bytes();
  }
  return bytes;
}

void DeviceModel::Lists::upload(const OwnedLists& lists, const device::Stream& stream) const {
  stream.upload<std::uint64_t>(lists.starts, starts);
  stream.upload<std::uint32_t>(lists.items, items);
}

void DeviceModel::upload(const StalenessPlan& plan, const device::Stream& stream) const {
  stream.upload<float>(job_.weights->input.padded(), input_);
  stream.upload<float>(job_.weights->output.padded(), output_);
  stream.upload(job_.tables->keep_thresholds(), keep_thresholds_);
  stream.upload(job_.tables->noise(), noise_);
  stream.upload(job_.tables->places(), places_);
  stream.upload(job_.tables->radii(), radii_);
  stream.upload<float>(plan.input_ceilings, input_ceilings_);
  stream.upload<float>(plan.output_ceilings, output_ceilings_);
  pieces_.upload(job_.layout->pieces(), stream);
  paths_.upload(job_.layout->paths(), stream);
  stream.synchronize();
}

void DeviceModel::download_weights(const device::Stream& stream) const {
  stream.download(input_, job_.weights->input.padded());
  stream.download(output_, job_.weights->output.padded());
  stream.synchronize();
}

kernels::ModelView DeviceModel::view() const {
  return {.rows = {pieces_.view(), paths_.view(), job_.layout->rows().word_spacing},
          .input_ceilings = input_ceilings_.data(),
          .output_ceilings = output_ceilings_.data(),
          .damped_rows = static_cast<std::uint32_t>(input_ceilings_.size() - 1),
          .tolerance_across = tolerance_across_,
          .dim = static_cast<std::uint32_t>(job_.options->dim),
          .stride = static_cast<std::uint32_t>(job_.weights->input.stride()),
          .input = input_.data(),
          .output = output_.data()};
}

WindowSampler DeviceModel::sampler(std::uint64_t epoch_key) const {
  WindowSampler sampler = job_.tables->sampler(epoch_key);
  sampler.keep_thresholds = keep_thresholds_.data();
  sampler.noise = noise_.data();
  sampler.places = places_.data();
  sampler.radii = radii_.data();
  return sampler;
}

}  // namespace wordwarp::training
