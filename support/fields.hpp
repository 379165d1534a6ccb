// A request's settings are declared once, as a list of fields. The list gives a command's flags, the keys of
// a JSON file with their schema, and the words that ask for the same again.
#pragma once

#include <functional>
#include <limits>
#include <variant>

#include "support/json_input.hpp"

namespace weft {

struct ValueRange {
  double least = 0;
  double most = std::numeric_limits<double>::max();

  bool operator==(const ValueRange&) const = default;
};

struct FieldForm {
  /// What the help calls the value. A FILE or PATH in a JSON file starts at that file's folder. The names in
  /// cli/value_kinds.cpp are also completed.
  std::string kind;
  ValueRange range;
  std::vector<std::string> choices;
  std::vector<std::string> needs;  // keys of other fields
  std::vector<std::string> excludes;
  std::string flag;  // unless it is the key with dashes: "--job", or "-o,--output"
  bool required = false;
  bool commas = false;   // a flag's list is split at commas; any list may also repeat its flag
  bool negated = false;  // the key says the opposite of the flag and of the value
  bool output = false;
  std::vector<std::string_view> files;              // that are written into an output DIR
  std::string (*read)(const JsonValue&) = nullptr;  // checks a text of a JSON file, and may complete it
  std::string schema;                               // for a JsonReader: its name among the schema's $defs
};

/// For a value that only a JSON file can hold.
using JsonReader = std::function<void(const JsonValue&)>;

struct Field {
  std::string key;  // in capitals for a positional argument
  /// It holds the default, and must outlive the field.
  std::variant<bool*, unsigned*, std::uint64_t*, double*, std::optional<unsigned>*,
               std::optional<std::uint64_t>*, std::optional<double>*, std::string*, std::vector<std::string>*,
               std::vector<double>*, JsonReader>
      value;
  std::string help;
  FieldForm form;

  bool is_positional() const { return key[0] < 'a'; }
  bool names_file() const { return form.kind == "FILE" || form.kind == "PATH"; }
  std::string flag() const;
  /// The present value as text, a word for each item; none if it is empty or false.
  std::vector<std::string> words() const;
};

using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second);
Fields operator+(Fields first, Field last);
Field& field_of(Fields& fields, std::string_view key);
/// Between two fields that hold the same type.
void copy_value(const Field& from, const Field& to);
/// The fields, each of which then needs or excludes `key` as well.
Fields needing(const std::string& key, Fields fields);
Fields excluding(const std::string& key, Fields fields);

/// Sets the fields that the object has. Throws InputError for a wrong value, and for any key that is neither
/// a field's nor one of `other_keys`.
void read_fields(const JsonValue& object, const Fields& fields,
                 std::vector<std::string_view> other_keys = {});

}  // namespace weft
