#include "discovery/ethernet/plugin.hpp"

#include <filesystem>

#include <dlfcn.h>

#include "support/error.hpp"
#include "support/input_guard.hpp"

namespace weft::eth {

const char* rule_interface() { return WEFT_RULE_INTERFACE; }

void load_rule_plugin(const std::string& path, RuleSet& rules) {
  // Given a bare name, dlopen would search the system's folders.
  void* library = ::dlopen((std::filesystem::path(".") / path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load rules from {}", ::dlerror()));
  note_input(path);
  auto* const built_for = reinterpret_cast<const char* (*)()>(::dlsym(library, "weft_rule_interface"));
  auto* const add_rules = reinterpret_cast<void (*)(RuleSet&)>(::dlsym(library, "weft_add_rules"));
  if (built_for == nullptr || add_rules == nullptr)
    throw InputError(path, "not a plug-in of Ethernet rules: it has no WEFT_RULE_PLUGIN line");
  if (std::string_view(built_for()) != rule_interface()) {
    throw InputError(path, fmt::format("built for rule interface {}, but this Weft has {}; rebuild it",
                                       built_for(), rule_interface()));
  }
  try {
    add_rules(rules);
  } catch (const std::exception& error) {
    throw InputError(path, error.what());
  }
}

}  // namespace weft::eth
