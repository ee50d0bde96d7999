#include "text/tokens/byte_classes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/tokens/byte_classes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wordwarp::text::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::int8_t, 64>;

HWY_INLINE std::uint64_t bits_of(hn::Mask<Bytes> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE hn::Mask<Bytes> in_range(hn::Vec<Bytes> bytes, char first, char last) {
  return hn::And(hn::Gt(bytes, hn::Set(Bytes(), static_cast<std::int8_t>(first - 1))),
                 hn::Lt(bytes, hn::Set(Bytes(), static_cast<std::int8_t>(last + 1))));
}

void classify(const char* text, std::size_t blocks, bool punctuation_is_special,
              ByteClasses& classes) {
  const Bytes d;
  for (std::size_t block = 0; block < blocks; ++block) {
    std::uint64_t high = 0;
    std::uint64_t graphic = 0;
    std::uint64_t alphanumeric = 0;
    std::uint64_t line_ends = 0;
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(d)) {
      const auto bytes =
          hn::LoadU(d, reinterpret_cast<const std::int8_t*>(text + (64 * block) + lane));
      const auto letters = in_range(hn::Or(bytes, hn::Set(d, 0x20)), 'a', 'z');
      const auto ends = hn::Or(hn::Eq(bytes, hn::Set(d, '\n')), hn::Eq(bytes, hn::Set(d, '\r')));
      high |= bits_of(hn::Lt(bytes, hn::Zero(d))) << lane;
      graphic |= bits_of(in_range(bytes, '!', '~')) << lane;
      alphanumeric |= bits_of(hn::Or(letters, in_range(bytes, '0', '9'))) << lane;
      line_ends |= bits_of(ends) << lane;
    }
    classes.inside[block] = high | graphic;
    classes.special[block] = punctuation_is_special ? high | (graphic & ~alphanumeric) : high;
    classes.line_ends[block] = line_ends;
  }
}

}  // namespace wordwarp::text::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::text {

HWY_EXPORT(classify);

void classify_bytes(std::string_view text, bool punctuation_is_special, ByteClasses& classes) {
  const std::size_t blocks = (text.size() / 64) + 1;
  const auto all = {&classes.inside, &classes.special, &classes.line_ends};
  for (auto* bits : all) bits->resize(blocks + 1);
  HWY_DYNAMIC_DISPATCH(classify)(text.data(), blocks, punctuation_is_special, classes);
  for (auto* bits : all) {
    (*bits)[blocks - 1] &= (std::uint64_t{1} << (text.size() % 64)) - 1;
    bits->back() = 0;
  }
}

}  // namespace wordwarp::text
#endif
