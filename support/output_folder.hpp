// Outputs of several files.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace weft {

/// Makes the folders above it too. Throws InputError.
void make_folder(const std::string& folder);

/// Files that belong together: none is replaced until all are written, and no signal comes between them.
class OutputSet {
 public:
  OutputFile& open(std::string path) { return files_.emplace_back(std::move(path)); }
  /// A whole file, which then takes no descriptor and no memory.
  void add(std::string path, std::string_view text);
  /// A file of an earlier run that does not belong with these.
  void remove(std::string path) { stale_.push_back(std::move(path)); }
  void commit();

 private:
  std::list<OutputFile> files_;
  std::vector<std::string> stale_;
};

struct NamedText {
  std::string name;
  std::string text;
};

/// Writes the files as one set into `folder`, which must exist.
void write_files(const std::string& folder, const std::vector<NamedText>& files);

}  // namespace weft
