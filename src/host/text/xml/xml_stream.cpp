#include "text/xml/xml_stream.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "text/documents/entities.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

static_assert(XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 204,
              "older ones expand without bound");

namespace wordwarp::text {
namespace {

constexpr std::size_t kXmlBlockBytes = std::size_t{64} << 10;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

struct XmlCallbacks {
  /// An exception may not pass through Expat, which may also call once more after a stop.
  template <typename Work>
  static void guarded(void* data, const Work& work) {
    XmlStream& stream = *static_cast<XmlStream*>(data);
    XML_Parser parser = stream.parser_.get();
    if (stream.error_ || stream.root_has_ended_) return;
    try {
      stream.last_event_end_ = XML_GetCurrentByteIndex(parser) + XML_GetCurrentByteCount(parser);
      work(stream);
    } catch (...) {
      stream.error_ = std::current_exception();
    }
    if (stream.error_ || stream.root_has_ended_) XML_StopParser(parser, XML_FALSE);
  }

  static void start(void* data, const char* name, const char** attributes) {
    guarded(data, [&](XmlStream& stream) {
      ++stream.depth_;
      stream.attributes_.clear();
      for (; *attributes != nullptr; attributes += 2) {
        if (!std::string_view(attributes[0]).starts_with("xmlns"))
          stream.attributes_.emplace_back(local_name(attributes[0]), attributes[1]);
      }
      stream.handler_->start(local_name(name), stream.attributes_);
    });
  }

  static void end(void* data, const char* name) {
    guarded(data, [&](XmlStream& stream) {
      stream.handler_->end(local_name(name));
      stream.root_has_ended_ = --stream.depth_ == 0;
    });
  }

  static void characters(void* data, const char* text, int size) {
    guarded(data, [&](XmlStream& stream) {
      stream.handler_->characters({text, static_cast<std::size_t>(size)});
    });
  }

  static void skipped_entity(void* data, const char* name, int /*is_parameter*/) {
    guarded(data, [&](XmlStream& stream) {
      const std::string character = named_entity(name);
      stream.handler_->characters(character.empty() ? fmt::format("&{};", name) : character);
    });
  }
};

std::string_view find_attribute(const Metadata& attributes,
                                std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(attributes, name, &Metadata::value_type::first);
    if (found != attributes.end()) return found->second;
  }
  return {};
}

XmlStream::XmlStream(io::ByteStream text, XmlHandler& handler)
    : text_(std::move(text)), handler_(&handler), parser_(nullptr, XML_ParserFree) {
  start_parser();
}

void XmlStream::start_parser() {
  // A declaration must be the very first thing that a parser sees.
  const std::string_view head = valid_prefix(text_.peek(kXmlBlockBytes));
  const std::string_view blank = head.substr(0, head.size() - trim_start(head).size());
  earlier_lines_ +=
      std::ranges::count(blank, blank.find('\n') == std::string_view::npos ? '\r' : '\n');
  text_.skip(blank.size());

  parser_.reset(XML_ParserCreate("UTF-8"));
  if (!parser_) throw std::bad_alloc();
  released_ = fed_ = last_event_end_ = 0;
  root_has_ended_ = false;
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(parser_.get(), XmlCallbacks::start, XmlCallbacks::end);
  XML_SetCharacterDataHandler(parser_.get(), XmlCallbacks::characters);
  // With a DTD that is supposed but never read, an undefined entity is skipped and no error.
  XML_UseForeignDTD(parser_.get(), XML_TRUE);
  XML_SetSkippedEntityHandler(parser_.get(), XmlCallbacks::skipped_entity);
}

void XmlStream::release(std::uint64_t until) {
  if (until > released_) text_.skip(until - std::exchange(released_, until));
}

bool XmlStream::read_some() {
  const std::size_t held = fed_ - released_;
  // Blocks grow with a long token, which Expat would otherwise scan again for each.
  const std::size_t size = std::clamp(held, kXmlBlockBytes, std::size_t{1} << 28);
  const std::string_view block = text_.peek(held + size).substr(held, size);
  const bool is_last = block.empty();
  const XML_Status status =
      XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), is_last ? 1 : 0);
  fed_ += block.size();
  if (error_) std::rethrow_exception(error_);
  release(last_event_end_);
  if (root_has_ended_) {
    earlier_lines_ += XML_GetCurrentLineNumber(parser_.get()) - 1;
    follows_root_ = true;
    start_parser();
    return true;
  }
  const bool is_trailer =
      follows_root_ && depth_ == 0 && XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_ELEMENTS;
  if (status != XML_STATUS_OK && !is_trailer) fail();
  return !is_last;
}

void XmlStream::fail() const {
  const XML_Error code = XML_GetErrorCode(parser_.get());
  std::string problem = fmt::format("the XML is broken ({})", XML_ErrorString(code));
  if (code == XML_ERROR_NO_ELEMENTS && depth_ > 0)
    problem = "the XML ends with elements still open";
  if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) problem = "its entities expand without bound";
  throw InputError(
      fmt::format("{}, line {}: {}; mend it, or give --input-format html, which is lenient",
                  text_.name(), earlier_lines_ + XML_GetCurrentLineNumber(parser_.get()), problem));
}

}  // namespace wordwarp::text
