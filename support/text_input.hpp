// All text files from users are read here. Readers get valid UTF-8 without a byte-order mark.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

constexpr std::size_t max_text_file_bytes = std::size_t{512} << 20;
constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

struct TextFile {
  std::string name;  // for messages
  std::string text;
};

/// Reads a whole file. Throws InputError if it is unreadable or past `max_text_file_bytes`.
TextFile read_text_file(const std::string& path);

class TextDecoder;

/// Hands out lines without their ends (LF, CRLF, CR CR LF or CR) and counts them for messages.
class LineReader {
 public:
  /// Streams a file of any size.
  explicit LineReader(const std::string& path);
  explicit LineReader(TextFile file);
  ~LineReader();

  /// The next line, valid until the next call; nothing at the end.
  std::optional<std::string_view> next();

  const std::string& file_name() const { return file_.name; }
  std::size_t line_number() const { return line_number_; }
  /// The file and the current line, as in "site.txt:12".
  std::string place() const { return file_.name + ':' + std::to_string(line_number_); }

  /// Throws an InputError that names the file and the current line.
  [[noreturn]] void fail(std::string_view message) const;

 private:
  bool refill();

  std::unique_ptr<TextDecoder> decoder_;
  TextFile file_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
};

}  // namespace weft
