// Rewrites the parts of the schemas that follow from fields and figures, and keeps the rest as it is written.
//
//   update_schemas FROM_FOLDER TO_FOLDER

#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/stage.hpp"
#include "planning/requirements.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/output_file.hpp"

namespace weft {
namespace {

Json reference(const std::string& name) { return {{"$ref", "#/$defs/" + name}}; }

template <class T>
Json schema_of(const Field& field, const T* value) {
  const FieldForm& form = field.form;
  if constexpr (std::is_same_v<T, bool>) {
    return {{"type", "boolean"}, {"default", *value != form.negated}};
  } else if constexpr (std::is_arithmetic_v<T>) {
    Json schema{{"type", std::is_integral_v<T> ? "integer" : "number"},
                {"minimum", static_cast<T>(form.range.least)}};
    if (form.range != ValueRange{}) schema["maximum"] = static_cast<T>(form.range.most);
    if (value != nullptr && *value >= form.range.least) schema["default"] = *value;
    return schema;
  } else if constexpr (std::is_same_v<T, std::string>) {
    Json schema = form.choices.empty() ? Json{{"type", "string"}} : Json{{"enum", form.choices}};
    if (field.names_file()) schema["minLength"] = 1;
    if (value != nullptr && !value->empty()) schema["default"] = *value;
    return schema;
  } else {
    Json item = schema_of<typename T::value_type>(field, nullptr);
    if constexpr (requires { value->size(); }) {
      const bool of_text = item.value("type", "") == "string";
      item = {{"type", of_text ? Json{"array", "string"} : Json("array")}, {"items", item}};
      if (!value->empty()) item.update({{"minItems", 1}, {"default", *value}});
    }
    return item;
  }
}

Json schema_of(const Field& field, const JsonReader& /*read*/) { return reference(field.form.schema); }

/// What holds of an object in which the field is in force.
Json in_force(const Field& field) {
  Json schema{{"required", {field.key}}};
  if (std::holds_alternative<bool*>(field.value))
    schema["properties"][field.key]["const"] = !field.form.negated;
  return schema;
}

void add_fields(Fields fields, Json& object) {
  for (const Field& field : fields) {
    Json& property = object["properties"][field.key] = {
        {"description", (field.form.negated ? "If false: " : "") + field.help}};
    property.update(std::visit([&](const auto& value) { return schema_of(field, value); }, field.value));
    if (field.form.required) object["required"].push_back(field.key);
    for (const std::string& key : field.form.needs)
      object["allOf"].push_back({{"if", in_force(field)}, {"then", in_force(field_of(fields, key))}});
    for (const std::string& key : field.form.excludes)
      object["allOf"].push_back({{"not", {{"allOf", {in_force(field), in_force(field_of(fields, key))}}}}});
  }
}

Json closed_object(std::string_view description) {
  return {{"description", description}, {"type", "object"}, {"additionalProperties", false}};
}

void update_scenario(Json& schema) {
  Json& definitions = schema["$defs"];
  Json names, branches;
  for (const harness::StageKind& kind : harness::stages()) {
    const std::string name(kind.name);
    const std::unique_ptr<harness::Stage> stage = kind.make();
    std::vector<Figure> figures = stage->figures();
    figures.emplace_back("seconds", 0.0, "The step's wall time");
    Json expect = closed_object("Figures, and what they must be");
    for (const Figure& figure : figures)
      (expect["properties"][figure.name] = {{"description", figure.help}}).update(reference("expectation"));
    Json object = closed_object(kind.summary);
    object["required"] = {"stage"};
    object["properties"] = {{"stage", {{"const", name}}},
                            {"name", reference("name")},
                            {"seed", reference("seed")},
                            {"expect", expect},
                            {"fails", reference("fails")}};
    add_fields(stage->fields(), object);
    definitions[name] = object;
    names.push_back(name);
    branches.push_back({{"if", {{"properties", {{"stage", {{"const", name}}}}}}}, {"then", reference(name)}});
  }
  definitions["stage"]["properties"]["stage"]["enum"] = names;
  definitions["stage"]["allOf"] = branches;
}

void update_requirements(Json& schema) {
  plan::Requirements needs;
  add_fields(fields_of(needs), schema);
  add_fields(fields_of(needs.racks), schema["properties"]["racks"]);
  plan::HostGroup group;
  Rack rack;
  for (const auto& [key, fields] :
       {std::pair("groups", fields_of(group)), {"rack_positions", fields_of(rack)}})
    add_fields(fields, schema["properties"][key]["items"] = closed_object("One entry"));
  add_fields(fields_of(needs.ownership), schema["properties"]["ownership"]);
  add_fields(fields_of(needs.constraints), schema["properties"]["constraints"]);
}

/// With a line for each value that is short, or that holds no object.
std::string pretty(const Json& value, std::size_t indent = 0) {
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> members;
  for (const auto& member : value.items())
    members.push_back((value.is_object() ? Json(member.key()).dump() + ": " : "") +
                      pretty(member.value(), indent + 2));
  const auto [open, close] = value.is_object() ? std::pair('{', '}') : std::pair('[', ']');
  std::string line = fmt::format("{}{}{}", open, fmt::join(members, ", "), close);
  constexpr std::size_t short_line = 160;
  if (line.find('\n') == std::string::npos && (line.size() < short_line || line.rfind('{') == 0)) return line;
  const std::string next_line = '\n' + std::string(indent + 2, ' ');
  return fmt::format("{}{}{}\n{:{}}{}", open, next_line, fmt::join(members, ',' + next_line), "", indent,
                     close);
}

}  // namespace
}  // namespace weft

int main(int count, char** arguments) try {
  using namespace weft;
  if (count != 3) throw InputError("usage: update_schemas FROM_FOLDER TO_FOLDER");
  for (const auto& [name, update] :
       {std::pair{"scenario", &update_scenario}, {"requirements", &update_requirements}}) {
    Json schema = Json::parse(read_text_file(fmt::format("{}/{}.schema.json", arguments[1], name)).text);
    update(schema);
    write_file(fmt::format("{}/{}.schema.json", arguments[2], name), pretty(schema) + '\n');
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
