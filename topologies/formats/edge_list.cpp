// Edge lists: two vertices a line, as people, networkx and igraph write them, or a table with the headings
// `source` and `target`. No line shows a file to be one, so this format is tried last.
#include <algorithm>
#include <array>
#include <unordered_map>

#include <boost/algorithm/string/predicate.hpp>
#include <re2/re2.h>

#include "support/csv_input.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "topologies/formats/formats.hpp"
#include "topologies/formats/plain_graph.hpp"
#include "topologies/scanner.hpp"

namespace weft::formats {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// An edge, or a vertex with settings.
struct EdgeLine {
  std::vector<std::string> names;
  Settings settings;
  std::string fault;

  bool is_blank() const { return names.empty() && settings.empty() && fault.empty(); }
};

const std::vector<CsvColumn>& edge_columns() {
  static const std::vector<CsvColumn> columns{{"source", true, {"from", "src"}},
                                              {"target", true, {"to", "dst"}},
                                              {"count", false},
                                              {"rate", false},
                                              {"source_port", false},
                                              {"target_port", false},
                                              {"weight", false}};
  return columns;
}

/// Python's dictionary, as networkx prints it after an edge.
void take_dictionary(re2::StringPiece text, Settings& settings) {
  static const RE2 entry(R"re(['"](\w+)['"]\s*:\s*(?:np\.\w+\()?['"]?([^,'"})]*))re");
  for (std::string key, value; RE2::FindAndConsume(&text, entry, &key, &value);)
    settings.emplace_back(key, value);
}

/// Where commas, semicolons or bars part the words, a name may hold blanks.
std::vector<std::string> take_words(re2::StringPiece rest, EdgeLine& line) {
  static const RE2 parted(R"(^(?:"[^"]*"|\([^)]*\)|[^"(){#,;|])*[,;|])");
  static const RE2 setting(R"((\w+)\s*=\s*(\([^)]*\)|[^\s,;|]+))"), dictionary(R"((\{.*\}))"),
      gap(R"([\s,;|]*)");
  static const RE2 quoted(R"re("([^"]*)")re"), tuple(R"((\((?:[^()]|\([^()]*\))*\)))");
  static const RE2 word(R"(([^\s"{=]+))"),
      phrase(R"(([^\s,;|"{=]+(?: +[^\s,;|"{=#]+)*?)(?:\s*(?:[,;|\t]|$)|\s+(\w+\s*=|[{#])))");
  const bool has_phrases = RE2::PartialMatch(rest, parted);
  std::vector<std::string> words;
  for (std::string key, value; RE2::Consume(&rest, gap) && !rest.empty() && rest[0] != '#';) {
    if (RE2::Consume(&rest, setting, &key, &value)) {
      line.settings.emplace_back(key, value);
    } else if (RE2::Consume(&rest, dictionary, &value)) {
      take_dictionary(value, line.settings);
    } else if (RE2::Consume(&rest, quoted, &value) || RE2::Consume(&rest, tuple, &value)) {
      words.push_back(value);
    } else if (re2::StringPiece ahead = rest; RE2::Consume(&ahead, has_phrases ? phrase : word, &value)) {
      words.push_back(value);
      rest.remove_prefix(value.size());
    } else {
      line.fault = fmt::format("cannot read '{:.40}'", std::string(rest));
    }
    constexpr std::size_t most_words = 64;
    if (words.size() + line.settings.size() > most_words) line.fault = "too many words for an edge";
    if (!line.fault.empty()) break;
  }
  return words;
}

EdgeLine parse_edge_line(std::string_view text) {
  static const RE2 number(R"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"), arrow("--?|<?->");
  EdgeLine line;
  for (const char* start : {"%", "```", "sep="}) {  // another comment, Markdown's fence, and a hint for Excel
    if (trimmed(text).starts_with(start)) return line;
  }
  std::vector<std::string> words = take_words({text.data(), text.size()}, line);
  if (words.size() > 2 && RE2::FullMatch(words[1], arrow)) words.erase(words.begin() + 1);
  for (const std::string& word : words) {
    if (line.names.size() < 2) {
      line.names.push_back(word);
    } else if (parse_link_rate(word) || parse_link_speed(word)) {
      line.settings.emplace_back("rate", word);
    } else if (words.size() == 3 && RE2::FullMatch(word, number)) {
      line.settings.emplace_back("weight", word);
    } else if (line.fault.empty()) {
      line.fault = fmt::format(
          "expected two vertices and then a rate or KEY=VALUE, found '{:.40}'; put a name that has blanks in "
          "double quotes",
          word);
    }
  }
  if (line.fault.empty() && !line.is_blank() && line.names.size() < (line.settings.empty() ? 2 : 1))
    line.fault = "expected two vertices, or one with KEY=VALUE";
  return line;
}

bool is_heading(const EdgeLine& line) {
  const auto names = [&](std::size_t end) {
    const CsvColumn& column = edge_columns()[end];
    const auto is_it = [&](std::string_view heading) { return boost::iequals(heading, line.names[end]); };
    return is_it(column.name) || std::ranges::any_of(column.aliases, is_it);
  };
  return line.names.size() == 2 && names(0) && names(1);
}

class EdgeListReader {
 public:
  explicit EdgeListReader(const std::string& file) : graph_{.file = file} {}

  PlainGraph read(TextFile file) && {
    if (const auto rows = try_read_csv(file, edge_columns())) {
      read_table(*rows);
    } else {
      read_lines(std::move(file));
    }
    return std::move(graph_);
  }

 private:
  void read_table(const std::vector<CsvRow>& rows) {
    for (const CsvRow& row : rows) {
      EdgeLine line;
      for (const CsvColumn& column : edge_columns()) {
        if (column.required && !row.has(column.name)) row.expected(column.name, "a vertex");
        if (column.required) line.names.emplace_back(row.text(column.name));
        if (!column.required && row.has(column.name))
          line.settings.emplace_back(column.name, row.text(column.name));
      }
      add(line, row.line());
    }
    warn_of_unused_columns(rows, {});
  }

  void read_lines(TextFile file) {
    LineReader lines(std::move(file));
    while (const auto text = lines.next()) {
      const EdgeLine line = parse_edge_line(*text);
      if (!line.fault.empty()) lines.fail(line.fault + " (the file is read as an edge list)");
      if (!line.is_blank() && !(graph_.vertices.empty() && is_heading(line))) add(line, lines.line_number());
    }
    if (starts_with_other_line()) {
      warn(fmt::format("{}:{}: read as an edge; if it is a heading or gives the size of the graph, remove it",
                       graph_.file, graph_.edges.front().line));
    }
  }

  /// Headings join two vertices that have no other edge, and so as a rule does the line with the numbers of
  /// vertices and edges that some programs write.
  bool starts_with_other_line() const {
    if (graph_.edges.size() < 3) return false;
    const GraphEdge& first = graph_.edges.front();
    const auto is_lone = [&](std::size_t vertex) {
      return std::none_of(graph_.edges.begin() + 1, graph_.edges.end(), [&](const GraphEdge& edge) {
        return edge.source == vertex || edge.target == vertex;
      });
    };
    const auto says = [&](std::size_t vertex, std::size_t count) {
      return graph_.vertices[vertex].name == std::to_string(count);
    };
    return is_lone(first.target) &&
           (is_lone(first.source) ||
            (says(first.source, graph_.vertices.size() - 1) && says(first.target, graph_.edges.size() - 1)));
  }

  std::size_t vertex(const std::string& name, std::size_t line) {
    const auto [entry, fresh] = vertices_.emplace(name, graph_.vertices.size());
    if (fresh) graph_.vertices.push_back({.name = name, .line = line});
    if (graph_.vertices.size() > max_unicast_lid)
      throw InputError(fmt::format("more vertices than the limit of {} unicast LIDs", max_unicast_lid));
    return entry->second;
  }

  void add(const EdgeLine& line, std::size_t number) try {
    const std::size_t source = vertex(line.names[0], number);
    if (line.names.size() == 1) {
      for (const auto& [key, value] : line.settings) {
        if (!set_attribute(graph_.vertices[source], key, value))
          throw InputError(
              fmt::format("unknown key '{}'; a vertex takes hosts, kind, ports and coordinates", key));
      }
      return;
    }
    // Lists of directed graphs name each cable from both ends.
    GraphEdge edge{
        .source = source, .target = vertex(line.names[1], number), .directed = true, .line = number};
    for (const auto& [key, value] : line.settings) {
      if (boost::iequals(key, "weight")) {
        weights_.note(graph_.file, number, value);
      } else if (!set_attribute(edge, key, value) && !std::exchange(warned_of_key_, true)) {
        warn(fmt::format("{}:{}: '{}' is not used; an edge takes count, rate, source_port and target_port",
                         graph_.file, number, key));
      }
    }
    graph_.edges.push_back(edge);
    if (graph_.edges.size() > max_ports * graph_.vertices.size())
      throw InputError(fmt::format("so many edges need more than the limit of {} ports a switch", max_ports));
  } catch (const InputError& error) {
    throw InputError(graph_.file, number, error.what());
  }

  PlainGraph graph_;
  std::unordered_map<std::string, std::size_t> vertices_;
  UnusedWeights weights_;
  bool warned_of_key_ = false;
};

}  // namespace

bool is_edge_list(const TextFile& file) {
  for (const char* ending : {".edges", ".edgelist", ".el", ".ncol"}) {
    if (boost::iends_with(file.name, ending)) return true;
  }
  constexpr std::size_t sampled_bytes = 1 << 16;
  TextFile start{file.name, file.text.substr(0, sampled_bytes)};
  if (file.text.size() > sampled_bytes) start.text.erase(start.text.find_last_of("\r\n") + 1);
  std::size_t edges = 0, faults = 0, repeats = 0;
  std::unordered_map<std::string, unsigned> names;
  LineReader lines(start);
  while (const auto text = lines.next()) {
    const EdgeLine line = parse_edge_line(*text);
    if (is_heading(line)) return true;
    faults += line.fault.empty() ? 0 : 1;
    if (!line.fault.empty() || line.names.size() != 2) continue;
    ++edges;
    for (const std::string& name : line.names) repeats += names[name]++ > 0 ? 1 : 0;
  }
  return (repeats > 0 && edges >= 2 && edges >= 2 * faults) || try_read_csv(std::move(start), edge_columns());
}

FabricDraft read_edge_list(TextFile file, const ReadOptions& options) {
  EdgeListReader reader(file.name);
  return read_graph(std::move(reader).read(std::move(file)), options);
}

}  // namespace weft::formats
