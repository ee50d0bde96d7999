#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace wordwarp::base {

/// Calls `work(item, worker)` for each item below `count`, handing items out in order to at most
/// `threads` workers. The first exception stops the handing out, and is thrown to the caller.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t item, unsigned worker)>& work);

/// The same for `work(begin, end)` over [0, count), in ranges of `grain`.
void parallel_ranges(std::size_t count, std::size_t grain, unsigned threads,
                     const std::function<void(std::size_t begin, std::size_t end)>& work);

/// Three stages on `threads` workers, each of which owns one item at a time. `produce` runs on one
/// worker at a time, until it returns false; `transform` runs in parallel; `consume` runs on one
/// at a time, in the order of production. The first exception is thrown to the caller.
struct Pipeline {
  std::function<bool(unsigned worker)> produce;
  std::function<void(unsigned worker)> transform;
  std::function<void(unsigned worker)> consume;
};
void run_pipeline(unsigned threads, const Pipeline& pipeline);

/// `format(begin, end, text)` appends the text of a range of `grain` items, in parallel, and
/// `write` gets those texts in order.
void write_in_order(std::size_t count, std::size_t grain, unsigned threads,
                    const std::function<void(std::size_t, std::size_t, std::string&)>& format,
                    const std::function<void(std::string_view)>& write);

}  // namespace wordwarp::base
