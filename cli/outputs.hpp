// The flags that name what a command writes.
#pragma once

#include "support/output_fields.hpp"

namespace weft::cli {

/// -o, --output
Field main_output(std::string& path, std::string help, bool required = false);
Field html_output(std::string& path);

/// --to, for a command that saves a fabric.
Field format_field(std::string& format);
/// The format that --to has `given`, or else the one that `path` implies.
std::string format_for(const std::string& path, const std::string& given);

}  // namespace weft::cli
