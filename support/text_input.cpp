#include "support/text_input.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include <unicode/ucnv.h>

#include "support/error.hpp"
#include "support/input_guard.hpp"

namespace weft {
namespace {

/// Names the files that are often given in place of text. `start` has no byte-order mark.
void refuse_other_kinds(const std::string& path, std::string_view start) {
  if (start.starts_with("\x1f\x8b")) throw InputError(path, "is compressed; unpack it with gunzip");
  if (start.starts_with("PK\x03\x04"))
    throw InputError(path, "is a zip archive or a workbook; unpack it, or save it as CSV");
  if (start.substr(0, 2).find('\0') != std::string_view::npos)
    throw InputError(path, "is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
}

}  // namespace

/// Turns a file into UTF-8 a block at a time, with ICU.
class TextDecoder {
 public:
  explicit TextDecoder(const std::string& path) : path_(path), file_(std::fopen(path.c_str(), "rbe")) {
    if (!file_) throw InputError(path_, fmt::format("cannot open: {}", std::strerror(errno)));
    note_input(path);
  }

  /// Appends the next block to `text`; false at the end.
  bool append_to(std::string& text) {
    if (std::feof(file_.get())) return false;
    const std::size_t size = std::fread(bytes_.data(), 1, bytes_.size(), file_.get());
    if (std::ferror(file_.get()))
      throw InputError(path_, fmt::format("cannot read: {}", std::strerror(errno)));
    const char* source = bytes_.data();
    UErrorCode status = U_ZERO_ERROR;
    if (from_.isNull()) {
      std::int32_t mark = 0;
      const char* encoding = ucnv_detectUnicodeSignature(source, static_cast<int>(size), &mark, &status);
      if (encoding == nullptr) refuse_other_kinds(path_, {source, size});
      from_.adoptInstead(ucnv_open(encoding ? encoding : "UTF-8", &status));
      to_.adoptInstead(ucnv_open("UTF-8", &status));
      source += mark;
    }
    char* target = utf8_.data();
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, utf8_.data() + utf8_.size(), &source,
                   bytes_.data() + size, pivot_.data(), &pivot_read_, &pivot_write_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(size < bytes_.size()), &status);
    if (U_FAILURE(status)) throw InputError(path_, fmt::format("not text: {}", u_errorName(status)));
    text.append(utf8_.data(), target);
    return true;
  }

 private:
  static constexpr std::size_t block_bytes = 1 << 16;
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::vector<char> bytes_ = std::vector<char>(block_bytes);
  std::vector<char> utf8_ = std::vector<char>(4 * block_bytes);
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
};

TextFile read_text_file(const std::string& path) {
  TextFile file{path, {}};
  for (TextDecoder decoder(path); decoder.append_to(file.text);) {
    if (file.text.size() > max_text_file_bytes) {
      throw InputError(path, fmt::format("larger than the limit of {} MiB", max_text_file_bytes >> 20));
    }
  }
  return file;
}

LineReader::LineReader(const std::string& path)
    : decoder_(std::make_unique<TextDecoder>(path)), file_{path, {}} {}
LineReader::LineReader(TextFile file) : file_(std::move(file)) {}
LineReader::~LineReader() = default;

bool LineReader::refill() {
  if (!decoder_) return false;
  file_.text.erase(0, position_);
  position_ = 0;
  if (!decoder_->append_to(file_.text)) decoder_.reset();
  return true;
}

std::optional<std::string_view> LineReader::next() {
  constexpr std::size_t most_returns = 8;  // before a line feed; each careless conversion adds one
  for (;;) {
    const std::string_view rest = std::string_view(file_.text).substr(position_);
    const std::size_t length =
        std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin();
    const std::string_view ahead = rest.substr(0, length + most_returns);
    const std::size_t after_returns = std::min(ahead.find_first_not_of('\r', length), ahead.size());
    if (length > max_line_bytes) {
      ++line_number_;
      fail(fmt::format("line longer than the limit of {} MiB", max_line_bytes >> 20));
    }
    if (after_returns == rest.size() && refill()) continue;
    if (rest.empty()) return std::nullopt;
    const bool line_feed = after_returns < rest.size() && rest[after_returns] == '\n';
    position_ += line_feed ? after_returns + 1 : std::min(length + 1, rest.size());
    ++line_number_;
    return rest.substr(0, length);
  }
}

void LineReader::fail(std::string_view message) const { throw InputError(file_.name, line_number_, message); }

}  // namespace weft
