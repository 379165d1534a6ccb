// The flags that name what a command writes.
#pragma once

#include "support/fields.hpp"

namespace weft::cli {

Field file_output(std::string key, std::string& path, std::string help);
/// -o, --output
Field main_output(std::string& path, std::string help, bool required = false);
Field html_output(std::string& path);
Field certificate_output(std::string& path);
/// `files` are the names that are written into it, as far as they are known.
Field folder_output(std::string key, std::string& path, std::string help,
                    std::vector<std::string_view> files = {});

/// --to, for a command that saves a fabric.
Field format_field(std::string& format);
/// The format that --to has `given`, or else the one that `path` implies.
std::string format_for(const std::string& path, const std::string& given);

/// Before work starts: refuses two outputs that name one file, an output that names an input, and a file that
/// cannot be written.
void check_outputs(const Fields& fields);

}  // namespace weft::cli
