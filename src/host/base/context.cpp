#include "base/context.hpp"

#include <fmt/core.h>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp {
namespace base {

void throw_if_cancelled(const Context& context) {
  if (context.is_cancelled && context.is_cancelled()) throw Cancelled();
}

void report_progress(const Context& context, const Progress& progress) {
  throw_if_cancelled(context);
  if (context.on_progress) context.on_progress(progress);
}

}  // namespace base

unsigned thread_count(const Context& context) {
  if (context.threads > kMaxThreads) {
    throw UsageError(fmt::format("--threads must be from 1 to {}, not {}; this machine offers {}",
                                 kMaxThreads, context.threads, usable_cpus()));
  }
  return context.threads == 0 ? usable_cpus() : context.threads;
}

void tell(const Context& context, Severity severity, std::string_view message) {
  if (context.on_message) context.on_message(severity, message);
}

}  // namespace wordwarp
