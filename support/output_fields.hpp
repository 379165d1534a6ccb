// The fields that name what a request writes.
#pragma once

#include "support/fields.hpp"

namespace weft {

Field file_output(std::string key, std::string& path, std::string help);
/// `files` are the names that are written into it, as far as they are known.
Field folder_output(std::string key, std::string& path, std::string help,
                    std::vector<std::string_view> files = {});

/// For a report whose text shortens its lists.
Field all_field(bool& all);

/// Before work starts: refuses two outputs that name one file, an output that names an input, and a file that
/// cannot be written.
void check_outputs(const Fields& fields);

}  // namespace weft
