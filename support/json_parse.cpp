// Fills a JsonDocument from nlohmann's event parser, noting the line of each value.

#include <algorithm>
#include <bit>
#include <utility>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/json_document.hpp"

namespace weft {
namespace {

using Kind = JsonValue::Kind;
using Form = JsonDocument::NumberForm;
using Slice = JsonDocument::Slice;

/// The parser's events carry no position, so its input reports how far it has been read.
struct ReportingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char& operator*() const { return *at; }
  ReportingIterator& operator++() {
    *last_read = at++;
    return *this;
  }
  bool operator==(const ReportingIterator& other) const { return at == other.at; }

  const char* at;
  const char** last_read;
};

class DocumentBuilder {
 public:
  DocumentBuilder(const TextFile& file, JsonDocument& document)
      : text_(file.text), document_(document), counted_(text_.data()), last_read_(counted_) {}

  void parse() {
    const ReportingIterator begin{text_.data(), &last_read_};
    const ReportingIterator end{text_.data() + text_.size(), &last_read_};
    nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json, true, true);
    if (text_.find('\0') != std::string_view::npos) fail("not JSON: a zero byte follows the value");
  }

  bool null() { return add(Kind::Null); }
  bool boolean(bool value) { return add(Kind::Boolean, value ? 1 : 0); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::Number, value); }
  bool number_integer(std::int64_t value) {
    return add(Kind::Number, value, value < 0 ? Form::Negative : Form::Natural);
  }
  bool number_float(double value, const std::string& /*text*/) {
    return add(Kind::Number, std::bit_cast<std::uint64_t>(value), Form::Real);
  }
  bool string(const std::string& text) { return add(Kind::Text, std::bit_cast<std::uint64_t>(keep(text))); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool key(const std::string& text) {
    key_ = keep(text);
    return true;
  }
  bool start_array(std::size_t /*size*/) { return open(Kind::List); }
  bool start_object(std::size_t /*size*/) { return open(Kind::Object); }
  bool end_array() { return close(); }
  bool end_object() {
    refuse_repeated_keys();
    return close();
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
    if (position > text_.size()) {
      fail(document_.values.empty() ? "not JSON: no value" : "the JSON ends early; is the file cut off?");
    }
    const std::string_view message = error.what();
    const std::size_t cause = message.find(" - ");
    fail(fmt::format("not JSON: {:.200}", cause == message.npos ? message : message.substr(cause + 3)));
  }

 private:
  std::uint32_t line() {
    for (; counted_ < last_read_; ++counted_) {
      line_ += *counted_ == '\n' || (*counted_ == '\r' && counted_[1] != '\n' && counted_[1] != '\r') ? 1 : 0;
    }
    return line_;
  }

  [[noreturn]] void fail(std::string_view message) { throw InputError(document_.file_name, line(), message); }

  Slice keep(const std::string& text) {
    const auto start = static_cast<std::uint32_t>(document_.characters.size());
    document_.characters += text;
    return {start, static_cast<std::uint32_t>(text.size())};
  }

  std::uint32_t count() const { return static_cast<std::uint32_t>(document_.values.size()); }

  bool add(Kind kind, std::uint64_t bits = 0, Form form = Form::Natural) {
    if (count() == max_json_values) fail(fmt::format("more values than the limit of {}", max_json_values));
    document_.values.push_back({kind, form, line(), innermost_, count() + 1, std::exchange(key_, {}), bits});
    return true;
  }

  bool open(Kind kind) {
    if (++depth_ > max_json_depth) fail(fmt::format("nested deeper than the limit of {}", max_json_depth));
    add(kind);
    innermost_ = count() - 1;
    return true;
  }

  bool close() {
    document_.values[innermost_].end = count();
    innermost_ = document_.values[innermost_].parent;
    --depth_;
    return true;
  }

  void refuse_repeated_keys() {
    keys_.clear();
    for (std::uint32_t i = innermost_ + 1; i < count(); i = document_.values[i].end) {
      keys_.emplace_back(document_.view(document_.values[i].key), document_.values[i].line);
    }
    std::ranges::sort(keys_);
    const auto first = std::ranges::adjacent_find(keys_, {}, &KeyOnLine::first);
    if (first == keys_.end()) return;
    throw InputError(document_.file_name, first[1].second,
                     fmt::format("key '{:.80}' is already given on line {}", first->first, first->second));
  }

  using KeyOnLine = std::pair<std::string_view, std::uint32_t>;

  std::string_view text_;
  JsonDocument& document_;
  const char* counted_;  // `line_` is the line of this character
  const char* last_read_;
  std::uint32_t line_ = 1;
  std::uint32_t innermost_ = 0;
  std::size_t depth_ = 0;
  Slice key_;
  std::vector<KeyOnLine> keys_;
};

}  // namespace

JsonValue parse_json(const TextFile& file) {
  auto document = std::make_shared<JsonDocument>();
  document->file_name = file.name;
  DocumentBuilder(file, *document).parse();
  return {std::move(document), 0};
}

JsonValue read_json_file(const std::string& path) { return parse_json(read_text_file(path)); }

}  // namespace weft
