// The library that the command loads when an engine is a Python file. It starts an interpreter, which never
// ends, and imports the package that it lies in.
#include <filesystem>

#include <Python.h>
#include <dlfcn.h>

#include "routing/plugin.hpp"
#include "support/error.hpp"

namespace {

void require(const PyStatus& status) {
  if (PyStatus_Exception(status) != 0)
    throw weft::InputError(std::string("cannot start Python: ") +
                           (status.err_msg == nullptr ? "" : status.err_msg));
}

/// The command keeps its locale and its signal handlers.
void start_interpreter() {
  PyPreConfig early;
  PyPreConfig_InitPythonConfig(&early);
  early.configure_locale = 0;
  early.utf8_mode = 1;
  require(Py_PreInitialize(&early));
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  config.install_signal_handlers = 0;
  config.buffered_stdio = 0;
  config.write_bytecode = 0;
  require(PyConfig_SetBytesString(&config, &config.program_name, WEFT_PYTHON_PROGRAM));
  require(Py_InitializeFromConfig(&config));
  PyConfig_Clear(&config);
}

/// Another Weft on the path would not fit this command, so this one's folder comes first for the import.
void* import_script_loader() {
  Dl_info own;
  ::dladdr(reinterpret_cast<void*>(import_script_loader), &own);
  const std::filesystem::path folder = std::filesystem::path(own.dli_fname).parent_path().parent_path();
  PyObject* entry = PyUnicode_DecodeFSDefault(folder.c_str());
  const bool is_added = entry != nullptr && PyList_Insert(PySys_GetObject("path"), 0, entry) == 0;
  Py_XDECREF(entry);
  if (!is_added ||
      PyRun_SimpleString("import sys, weft._lending\ndel sys.path[0]\nweft._lending.serve_command()") != 0)
    return nullptr;
  return PyCapsule_Import("weft._core.script_loader", 0);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] weft::ScriptLoader weft_start_python() {
  static void* const loader = [] {
    start_interpreter();
    void* found = import_script_loader();
    PyEval_SaveThread();
    return found;
  }();
  if (loader == nullptr) throw weft::InputError("cannot import Weft's Python package");
  return reinterpret_cast<weft::ScriptLoader>(loader);
}
