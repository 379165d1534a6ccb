// Rules in shared libraries. A plug-in links weft::discovery and holds one WEFT_RULE_PLUGIN line.
#pragma once

#include <string>

#include "discovery/ethernet/rule.hpp"

namespace weft::eth {

/// Weft's version and a digest of the types that a plug-in shares with it. Each binary has its own copy.
[[gnu::visibility("hidden")]] const char* rule_interface();

/// Lets the plug-in add its rules. The library stays loaded. Throws InputError if it is no plug-in of rules,
/// was built for another interface, or gives a rule that `RuleSet::add` refuses.
void load_rule_plugin(const std::string& path, RuleSet& rules);

}  // namespace weft::eth

/// Takes a function `void (weft::eth::RuleSet&)`, which adds the plug-in's rules.
#define WEFT_RULE_PLUGIN(function)                                                                  \
  extern "C" [[gnu::visibility("default")]] const char* weft_rule_interface() {                     \
    return ::weft::eth::rule_interface();                                                           \
  }                                                                                                 \
  extern "C" [[gnu::visibility("default")]] void weft_add_rules(::weft::eth::RuleSet& weft_rules) { \
    (function)(weft_rules);                                                                         \
  }
