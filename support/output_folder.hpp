#pragma once

#include <list>
#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace weft {

struct NamedText {
  std::string name;
  std::string text;
};

/// Writes the files into `folder`, which must exist. None is replaced until all are written.
inline void write_files(const std::string& folder, const std::vector<NamedText>& files) {
  std::list<OutputFile> outputs;
  for (const NamedText& file : files) {
    outputs.emplace_back(folder + '/' + file.name).write(file.text);
    outputs.back().finish();
  }
  for (OutputFile& output : outputs) output.commit();
}

}  // namespace weft
