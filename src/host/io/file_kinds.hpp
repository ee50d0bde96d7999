#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace wordwarp::io {

/// Whether a folder's entry of this name is passed over.
bool is_hidden(const std::filesystem::path& name);

/// Whether a zip is really a word processor's document, a spreadsheet or the like.
bool is_office_zip(const std::string& name, std::string_view head);

bool is_pdf(const std::string& name, std::string_view head);

/// Whether a file starts as this project's concordances, lists, reports and vectors do. In a folder
/// such files are no part of the corpus.
bool is_own_output(const std::string& name, std::string_view head);

/// If the first bytes are those of a known format that is not plain text: what it is, and what to
/// do about it.
std::optional<std::string> describe_foreign_format(const std::string& name, std::string_view head);

/// Whether the first bytes, taken as an 8-bit encoding, hold too many controls to be text.
bool looks_binary(std::string_view head);

}  // namespace wordwarp::io
