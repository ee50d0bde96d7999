#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "wordwarp/lists.hpp"

namespace wordwarp {

struct ServeOptions {
  /// 0 is any. None is 8765, or any if that is taken.
  std::optional<int> port;
  /// The corpus's name on the page.
  std::string title;
  std::optional<Vectors> vectors;
  Reference reference;
  /// What one request may take.
  double seconds_per_request = 30;
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  /// If it asks for a GPU, the index goes there before the first request.
  Placement placement;
  std::optional<std::uint64_t> gpu_memory_bytes;
};

/// Serves the page on 127.0.0.1 until the context is cancelled.
void serve(const Index& index, const ServeOptions& options,
           const std::function<void(int port)>& on_listening, const Context& context = {});

}  // namespace wordwarp
