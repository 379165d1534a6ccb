// What a value's name, such as ENGINE, stands for. The name decides how the value is completed.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::cli {

enum class Paths { None, Files, Folders };

struct Word {
  std::string text;
  std::string summary;
  std::string keys;  // those of WORD:key=value,...; blank-separated
};

struct ValueKind {
  std::string_view name;
  Paths paths = Paths::None;
  std::vector<Word> (*words)() = nullptr;
  std::string_view meaning;  // for the manual, which then lists the words
};

std::span<const ValueKind> value_kinds();

}  // namespace weft::cli
