// For a machine without nccl.h.

#include "emulator/library_call.hpp"

namespace wordwarp::emulator {

std::uint64_t nccl_calls() { return 0; }
void* nccl_function(std::string_view /*name*/) { return nullptr; }

}  // namespace wordwarp::emulator
