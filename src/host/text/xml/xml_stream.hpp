#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string_view>

#include "io/byte_stream.hpp"
#include "text/reading/chunk.hpp"

struct XML_ParserStruct;

namespace wordwarp::text {

/// The value of the first of `names` that is among the attributes, or an empty string.
std::string_view find_attribute(const Metadata& attributes,
                                std::initializer_list<std::string_view> names);

/// Receives the elements and text of XML. Names come without their namespace prefixes.
class XmlHandler {
 public:
  XmlHandler() = default;
  XmlHandler(const XmlHandler&) = delete;
  XmlHandler& operator=(const XmlHandler&) = delete;
  virtual ~XmlHandler() = default;

  virtual void start(std::string_view name, const Metadata& attributes) = 0;
  virtual void end(std::string_view name) = 0;
  virtual void characters(std::string_view text) = 0;
};

/// Expat over a stream of UTF-8, which may be several documents joined. No external entity is ever
/// read, and Expat stops internal ones that grow out of proportion. HTML's entities are known.
class XmlStream {
 public:
  XmlStream(io::ByteStream text, XmlHandler& handler);
  XmlStream(const XmlStream&) = delete;
  XmlStream& operator=(const XmlStream&) = delete;
  ~XmlStream() = default;

  /// False at the end.
  bool read_some();

 private:
  friend struct XmlCallbacks;

  void start_parser();
  /// Passes over bytes that no parser will need again.
  void release(std::uint64_t until);
  [[noreturn]] void fail() const;

  io::ByteStream text_;
  XmlHandler* handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  /// These offsets count from the current parser's first byte.
  std::uint64_t released_ = 0;
  std::uint64_t fed_ = 0;
  std::uint64_t last_event_end_ = 0;
  std::uint64_t earlier_lines_ = 0;
  std::size_t depth_ = 0;
  bool root_has_ended_ = false;
  bool follows_root_ = false;
  Metadata attributes_;
  std::exception_ptr error_;
};

}  // namespace wordwarp::text
