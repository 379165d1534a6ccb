// weft-files.json, which says of the lane files in a folder of tables whether they belong to those tables.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace weft::dumps {

constexpr std::string_view folder_record_name = "weft-files.json";

/// The digest of each file, by its name in the folder.
using FileDigests = std::map<std::string, std::string>;

struct FolderRecord {
  FileDigests written;    // by Weft, with the tables; a later run may remove them
  FileDigests left_over;  // someone else's, which were there before the tables and say nothing about them
};

/// Nothing if the folder has none. Throws InputError if it is damaged.
std::optional<FolderRecord> read_folder_record(const std::string& folder);
std::string write_folder_record(const FolderRecord& record);

/// Whether the file is among these and has not changed since.
bool is_listed(const FileDigests& files, const std::string& path);

}  // namespace weft::dumps
