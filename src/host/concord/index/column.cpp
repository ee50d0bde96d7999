#include "concord/index/column.hpp"

#include "text/unicode.hpp"

namespace wordwarp::concord {

Column::Column(const io::Container& file, const std::string& name) {
  if (file.header().version == 1) {
    const std::size_t width = name.ends_with("starts") ? 8 : 4;
    *this = Column(file.section(name), width, width);
    return;
  }
  for (; width_ < planes_.size(); ++width_) {
    planes_[width_] = file.section(name + "." + std::to_string(width_));
    if (planes_[width_].empty()) break;
  }
  size_ = planes_[0].size();
}

Column::Column(std::string_view bytes, std::size_t width, std::size_t stride)
    : planes_{bytes},
      width_(width),
      stride_(stride),
      size_((bytes.size() + stride - width) / stride) {}

StoredList::StoredList(const io::Container& file, const std::string& name)
    : file_(&file), starts_(file, name + ".starts"), all_(file.section(name + ".text")) {}

std::string_view StoredList::bytes(std::uint64_t number) const {
  const std::uint64_t begin = starts_[number];
  const std::uint64_t end = starts_[number + 1];
  if (number >= size() || begin > end || end > all_.size())
    file_->throw_damaged("a list of offsets");
  return all_.substr(begin, end - begin);
}

std::string_view StoredList::text(std::uint64_t number) const {
  const std::string_view item = bytes(number);
  if (!text::is_utf8(item)) file_->throw_damaged("its text");
  return item;
}

}  // namespace wordwarp::concord
