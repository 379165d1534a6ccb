#include "support/fields.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "support/json_paths.hpp"

namespace weft {
namespace {

template <class T>
concept List = requires(T list) {
  list.emplace_back();
};
template <class T>
concept Optional = requires(T optional) {
  optional.has_value();
};

template <class T>
void read_value(const JsonValue& given, const Field& field, T& value) {
  const FieldForm& form = field.form;
  if constexpr (std::is_same_v<T, bool>) {
    value = given.boolean() != form.negated;
  } else if constexpr (std::is_integral_v<T>) {
    value =
        form.range == ValueRange{} ? given.integer<T>() : given.integer<T>(form.range.least, form.range.most);
  } else if constexpr (std::is_same_v<T, double>) {
    value = given.number(form.range.least, form.range.most);
  } else if constexpr (Optional<T>) {
    read_value(given, field, value.emplace());
  } else if constexpr (List<T>) {
    const std::vector<JsonValue> items = given.is_text() ? std::vector{given} : given.items();
    if (items.empty() && !value.empty()) given.fail("name at least one, or leave the key out");
    value.clear();
    for (const JsonValue& item : items) read_value(item, field, value.emplace_back());
  } else {
    if (!form.choices.empty()) given.choice({form.choices.begin(), form.choices.end()});
    value = form.read != nullptr ? form.read(given) : field.names_file() ? path_in(given) : given.text();
  }
}

template <class T>
void add_words(const T& value, std::vector<std::string>& words) {
  if constexpr (Optional<T>) {
    if (value) add_words(*value, words);
  } else if constexpr (List<T>) {
    for (const auto& item : value) add_words(item, words);
  } else if (value != T{} || (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>)) {
    words.push_back(fmt::format("{}", value));
  }
}

}  // namespace

std::string Field::flag() const {
  if (!form.flag.empty()) return form.flag;
  std::string name = key;
  std::ranges::replace(name, '_', '-');
  return is_positional() ? name : "--" + name;
}

std::vector<std::string> Field::words() const {
  std::vector<std::string> words;
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_pointer_v<Held>) add_words(*held, words);
      },
      value);
  return words;
}

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fields operator+(Fields first, Field last) {
  first.push_back(std::move(last));
  return first;
}

Field& field_of(Fields& fields, std::string_view key) {
  const auto found = std::ranges::find(fields, key, &Field::key);
  if (found == fields.end()) throw std::logic_error(fmt::format("there is no field '{}'", key));
  return *found;
}

void copy_value(const Field& from, const Field& to) {
  std::visit(
      [&]<class Held>(const Held& setting) {
        if constexpr (std::is_pointer_v<Held>) *setting = *std::get<Held>(from.value);
      },
      to.value);
}

Fields needing(const std::string& key, Fields fields) {
  for (Field& field : fields) field.form.needs.push_back(key);
  return fields;
}

Fields excluding(const std::string& key, Fields fields) {
  for (Field& field : fields) field.form.excludes.push_back(key);
  return fields;
}

void read_fields(const JsonValue& object, const Fields& fields, std::vector<std::string_view> other_keys) {
  for (const Field& field : fields) other_keys.emplace_back(field.key);
  object.allow_keys(other_keys);
  std::set<std::string> in_force;  // those whose flag would be given
  for (const Field& field : fields) {
    const std::optional<JsonValue> given =
        field.form.required ? object.at(field.key) : object.find(field.key);
    if (!given) continue;
    std::visit(
        [&]<class Held>(const Held& held) {
          if constexpr (std::is_pointer_v<Held>) {
            read_value(*given, field, *held);
          } else {
            held(*given);
          }
        },
        field.value);
    if (!std::holds_alternative<bool*>(field.value) || *std::get<bool*>(field.value))
      in_force.insert(field.key);
  }
  for (const Field& field : fields) {
    if (!in_force.contains(field.key)) continue;
    for (const std::string& key : field.form.needs) {
      if (in_force.contains(key)) continue;
      const bool negated = std::ranges::find(fields, key, &Field::key)->form.negated;
      object.at(field.key).fail(
          fmt::format("'{}' needs '{}'{}", field.key, key, negated ? " to be false" : ""));
    }
    for (const std::string& key : field.form.excludes) {
      if (in_force.contains(key)) object.fail(fmt::format("give '{}' or '{}', not both", field.key, key));
    }
  }
}

}  // namespace weft
