#include "cli/value_kinds.hpp"

#include <array>

#include "discovery/ethernet/rule.hpp"
#include "planning/families.hpp"
#include "routing/peers.hpp"
#include "sim/ib/faults.hpp"
#include "sim/snmp/quirk.hpp"
#include "sim/traffic/nccl/model.hpp"
#include "sim/traffic/osu.hpp"
#include "sim/traffic/patterns.hpp"
#include "topologies/generator.hpp"

namespace weft::cli {
namespace {

template <class Entry>
Word word_of(const Entry& entry) {
  Word word{std::string(entry.name)};
  if constexpr (requires { entry.summary; }) word.summary = entry.summary;
  if constexpr (requires { entry.example; }) {
    if (entry.example != entry.name) word.summary = "such as " + std::string(entry.example);
  }
  if constexpr (requires { entry.keys; }) word.keys = entry.keys;
  return word;
}

template <class Registry>
std::vector<Word> words_of(const Registry& registry) {
  std::vector<Word> words;
  words.reserve(registry.size());
  for (const auto& entry : registry) words.push_back(word_of(entry));
  return words;
}

std::vector<Word> generator_words() { return words_of(generators::generators()); }

std::vector<Word> profile_words() {
  std::vector<Word> words = words_of(snmp::profiles());
  words.push_back({"mixed"});
  return words;
}

std::vector<Word> rule_words() {
  const eth::RuleSet rules;
  std::vector<Word> words;
  for (const eth::Rule* rule : rules.active()) words.push_back(word_of(*rule));
  return words;
}

}  // namespace

std::span<const ValueKind> value_kinds() {
  static constexpr std::array kinds{
      ValueKind{"FILE", Paths::Files},
      ValueKind{"PATH", Paths::Files},
      ValueKind{"NAME=PATH", Paths::Files},
      ValueKind{"DIR", Paths::Folders},
      ValueKind{"SCENARIO", Paths::Files, generator_words},
      ValueKind{"FABRIC", Paths::Files, generator_words,
                "A file, whose format is recognised by its content, or a generator. Keys may follow either, "
                "as in `site.txt:fail_links=2%,seed=7`."},
      ValueKind{"ENGINE", Paths::Files, [] { return words_of(engines_with_peers()); },
                "A routing engine, or the path of a plug-in."},
      ValueKind{"FAULT", Paths::None, [] { return words_of(ib::fault_kinds()); },
                "An InfiniBand fault, such as `down:port=leaf1/19`. With `after=N` it strikes after N more "
                "packets."},
      ValueKind{"PATTERN", Paths::None, [] { return words_of(traffic::pattern_kinds()); },
                "A traffic pattern, whose keys follow as a generator's do."},
      ValueKind{"BENCHMARK", Paths::None, [] { return words_of(traffic::osu_benchmarks); }},
      ValueKind{"COLLECTIVE", Paths::None, [] { return words_of(traffic::nccl_benchmarks); }},
      ValueKind{"FAMILY", Paths::None, [] { return words_of(plan::families()); }},
      ValueKind{"PROFILE", Paths::None, profile_words},
      ValueKind{"QUIRK", Paths::None, [] { return words_of(snmp::quirks()); }},
      ValueKind{"RULE", Paths::None, rule_words}};
  return kinds;
}

}  // namespace weft::cli
