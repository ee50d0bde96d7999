#include "triples/iri.hpp"

#include <algorithm>

#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

/// The parts of an IRI. Each keeps its delimiter, so an absent part differs from an empty one.
struct Parts {
  explicit Parts(std::string_view rest) {
    const auto take_up_to = [&](std::string_view ends, std::size_t from) {
      const std::string_view part = rest.substr(0, rest.find_first_of(ends, from));
      rest.remove_prefix(part.size());
      return part;
    };
    authority = rest.starts_with("//") ? take_up_to("/?#", 2) : "";
    path = take_up_to("?#", 0);
    query = take_up_to("#", 0);
    fragment = rest;
  }

  std::string_view authority;
  std::string_view path;
  std::string_view query;
  std::string_view fragment;
};

std::string without_dots(std::string_view path) {
  std::string kept(path.starts_with('/') ? "/" : "");
  const std::size_t root = kept.size();
  for (std::size_t at = root; at < path.size();) {
    const std::size_t end = std::min(path.find('/', at), path.size());
    const std::string_view segment = path.substr(at, end - at);
    if (segment != "." && segment != "..") {
      kept += path.substr(at, end + 1 - at);
    } else if (segment == ".." && kept.size() > root) {
      kept.pop_back();
      kept.resize(kept.rfind('/') + 1);
    }
    at = end + 1;
  }
  return kept;
}

}  // namespace

std::string resolve_iri(std::string_view relative, std::string_view base) {
  std::string whole(base.substr(0, base.find(':') + 1));
  const Parts old(base.substr(whole.size()));
  const Parts own(relative);
  whole += own.authority.empty() ? old.authority : own.authority;
  if (!own.authority.empty() || own.path.starts_with('/')) {
    whole += without_dots(own.path);
  } else if (own.path.empty()) {
    whole.append(old.path).append(own.query.empty() ? old.query : "");
  } else {
    const bool is_bare_host = !old.authority.empty() && old.path.empty();
    std::string path(is_bare_host ? "/" : old.path.substr(0, old.path.rfind('/') + 1));
    whole += without_dots(path.append(own.path));
  }
  return whole.append(own.query).append(own.fragment);
}

std::string absolute_iri(const std::string& iri, std::string_view base) {
  if (has_scheme(iri)) return iri;
  return base.empty() ? std::string(kWordNamespace) + iri : resolve_iri(iri, base);
}

}  // namespace wordwarp::triples
