// Without CUDA no GPU is ever chosen, so none of these is reached.

#include "concord/resident/card.hpp"
#include "concord/resident/card_jobs.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {

Cards::Cards(const IndexData& /*index*/, std::span<const Gpu> /*gpus*/,
             std::uint64_t /*memory_cap*/) {
  throw DeviceError(survey_gpus().obstacle);
}

bool Card::keeps_forms() const { throw DeviceError(survey_gpus().obstacle); }

void Cards::upload(const Context& /*context*/) const { throw DeviceError(survey_gpus().obstacle); }

void Cards::run(const std::function<void()>& /*job*/) const {
  throw DeviceError(survey_gpus().obstacle);
}

CardLines find_lines(const Cards& /*cards*/, const Plan& /*plan*/, const LineOrder& /*order*/,
                     const Alphabet& /*alphabet*/, const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

std::vector<std::uint64_t> count_hits_in(const Cards& /*cards*/, const Plan& /*plan*/,
                                         std::span<const base::Stretch> /*stretches*/,
                                         const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::concord
