// Octotron's CSV reader quotes with apostrophes, refuses empty cells, and takes a cell for a number or a
// truth value unless it is in double quotes. The script holds no text from the network.
#include "report/exports/octotron.hpp"

#include <filesystem>
#include <map>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/json.hpp"
#include "support/output_folder.hpp"

namespace weft::exports {
namespace {

constexpr std::string_view script_start = R"(# A machine's Ethernet and InfiniBand networks, as found by Weft.
import inspect
import os

from octopy import *

HERE = os.path.dirname(inspect.getfile(inspect.currentframe()))


def ends(name, column):
    return CSVReader.OrderByColumn(objects, os.path.join(HERE, name), column)


)";

/// Percent-encodes what the reader cannot take.
std::string cell(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char c : text.empty() ? "-" : text) {
    const bool plain = c >= ' ' && c <= '~' &&
                       std::string_view("\"',\\%").find(static_cast<char>(c)) == std::string_view::npos;
    out += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return out + "\"";
}

std::string config_text(const std::string& folder) {
  return json_text(
      {{"model",
        {{"name", "weft"}, {"path", std::filesystem::absolute(folder).string()}, {"main", "model.py"}}},
       {"system", {{"path", ""}, {"log_dir", "log/"}}},
       {"graph",
        {{"object_index", Json::array({"type", "_id", "name"})}, {"link_index", Json::array({"type"})}}}});
}

}  // namespace

void write_octotron_model(const harness::MachineModel& model, const std::string& folder) {
  if (model.objects.empty()) throw InputError("nothing was discovered, so there is no model to write");
  std::map<std::string, std::string> files{{"config.json", config_text(folder)},
                                           {"objects.csv", "_id,type,name,address,hardware\n"}};
  std::map<std::string, unsigned> counts;
  std::vector<std::string> ids;
  for (const harness::MachineModel::Object& object : model.objects) {
    ids.push_back(cell(fmt::format("{}-{}", object.type, counts[object.type]++)));
    files["objects.csv"] += fmt::format("{},{},{},{},{}\n", ids.back(), cell(object.type), cell(object.name),
                                        cell(object.address), cell(object.hardware));
  }
  std::string script = fmt::format(
      "{}objects = CreateObjects({})\nCSVReader.Declare(objects, os.path.join(HERE, \"objects.csv\"))\n",
      script_start, model.objects.size());
  for (const harness::MachineModel::Relation& relation : model.relations) {
    const auto [file, fresh] = files.emplace(relation.type + ".csv", "_id,_id\n");
    file->second += fmt::format("{},{}\n", ids[relation.a], ids[relation.b]);
    if (!fresh) continue;
    script += fmt::format("GenID({0}(ends(\"{1}.csv\", 0), ends(\"{1}.csv\", 1), \"{1}\"), \"{1}-link\")\n",
                          relation.type == "contain" ? "EveryToEvery" : "EveryWithEvery", relation.type);
  }
  files["model.py"] = script;

  make_folder(folder);
  OutputSet outputs;
  for (const auto& [name, text] : files) outputs.add(fmt::format("{}/{}", folder, name), text);
  outputs.commit();
}

}  // namespace weft::exports
