// weft._core: the only source that knows pybind11. Texts cross as bytes, since a message or a path need not
// be UTF-8. weft/_core.pyi describes it.
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/core/lent_engine.hpp"
#include "python/core/operation.hpp"
#include "routing/plugin.hpp"
#include "support/error.hpp"

namespace weft::python {
namespace {

namespace py = pybind11;

VersionedEngine load_script(const std::string& path) {
  const py::gil_scoped_acquire lock;
  const py::object found = py::module_::import("weft._lending").attr("lend_script")(py::bytes(path));
  if (py::isinstance<py::bytes>(found)) throw InputError(found.cast<std::string>());
  const auto& lent = found.cast<const LentEngine&>();
  return {&lent.engine(), lent.version()};
}

py::buffer_info buffer_of(const Array& array) {
  std::vector<std::ptrdiff_t> strides(array.shape.size(), array.item_bytes);
  if (strides.size() == 2) strides[0] *= array.shape[1];
  return {const_cast<void*>(array.data.get()),
          array.item_bytes,
          {array.format},
          std::ssize(array.shape),
          array.shape,
          strides,
          true};
}

void bind_values(py::module_& module) {
  py::class_<Array>(module, "Array", py::buffer_protocol()).def_buffer(buffer_of);
  py::class_<Fabric>(module, "Fabric")
      .def_property_readonly("name", [](const Fabric& fabric) { return py::bytes(fabric.name()); })
      .def_property_readonly("counts", [](const Fabric& fabric) {
        const SwitchGraph& graph = fabric.graph();
        return std::tuple(graph.switch_count(), graph.host_count(), graph.channels().size());
      });
  py::class_<Routed, std::shared_ptr<Routed>>(module, "Routed")
      .def_property_readonly("name", [](const Routed& routed) { return py::bytes(routed.sourced.name); });
  py::class_<Outcome>(module, "Outcome")
      .def_property_readonly("ending", [](const Outcome& outcome) { return raw(outcome.ending); })
      .def_property_readonly("text", [](const Outcome& outcome) { return py::bytes(outcome.rendered.text); })
      .def_property_readonly("json", [](const Outcome& outcome) { return py::bytes(outcome.rendered.json); })
      .def_property_readonly("arrays", [](const Outcome& outcome) { return outcome.arrays; })
      .def_property_readonly("fabric", [](const Outcome& outcome) { return outcome.fabric.value(); })
      .def_property_readonly("routed", [](const Outcome& outcome) { return outcome.routed; });
}

void bind_calls(py::module_& module) {
  py::class_<Cancellation>(module, "Cancellation").def(py::init()).def("cancel", &Cancellation::cancel);
  py::class_<LentEngine>(module, "LentEngine")
      .def(py::init([](std::string key, std::string name, std::string version, std::array<bool, 3> promises,
                       EngineFunction function) {
        return std::make_unique<LentEngine>(EngineTraits{std::move(key), std::move(name), std::move(version),
                                                         promises[0], promises[1], promises[2]},
                                            std::move(function));
      }));
  module.def("describe", describe_operation);
  module.def("run",
             [](const std::string& name, const std::string& keywords, std::vector<Fabric> fabrics,
                std::shared_ptr<Routed> routed, std::vector<std::string> data, Cancellation& cancellation) {
               const py::gil_scoped_release unlocked;
               return run_operation(name, keywords, {std::move(fabrics), std::move(routed), std::move(data)},
                                    cancellation);
             });
  module.def("take_messages", [] {
    py::list all;
    for (const auto& [is_warning, text] : take_messages())
      all.append(py::make_tuple(is_warning, py::bytes(text)));
    return all;
  });
  module.def("set_up", set_up);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  bind_values(module);
  bind_calls(module);
  set_script_loader(load_script);
  module.attr("script_loader") =
      py::capsule(reinterpret_cast<void*>(load_script), "weft._core.script_loader");
  module.attr("version") = WEFT_VERSION;
  module.attr("installed_command") = WEFT_INSTALLED_COMMAND;
}

}  // namespace weft::python
