// Built twice: as a plug-in for another Weft, and with the function renamed, as a library that is no plug-in.

extern "C" const char* weft_engine_interface() { return "0.0+stale"; }
