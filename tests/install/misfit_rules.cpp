// A plug-in of rules for another Weft.

extern "C" const char* weft_rule_interface() { return "0.0+stale"; }
extern "C" void weft_add_rules(void* /*rules*/) {}
