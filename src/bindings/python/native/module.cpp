#include "bindings.hpp"

namespace postern::python {
namespace {

struct ThreadScope {
  std::size_t threads;
};

// One for each `with` that this thread is in.
thread_local std::vector<std::unique_ptr<ThreadLimit>> open_limits;

void bind_runtime(nb::module_& module) {
  module.attr("_version") = POSTERN_VERSION_STRING;
  module.def("instruction_set", instruction_set,
             "The vector instructions in use, which POSTERN_SIMD caps. No result depends on them.");
  module.def("thread_count", thread_count, "The threads that a large call gets here and now.");
  nb::class_<ThreadScope>(
      module, "ThreadLimit",
      "Within `with`, sets the threads for the calls of the thread that entered.")
      .def(
          "__init__",
          [](ThreadScope* self, Count threads) {
            const ThreadLimit checked(threads);
            new (self) ThreadScope{threads};
          },
          "threads"_a)
      .def_ro("threads", &ThreadScope::threads)
      .def("__enter__",
           [](const ThreadScope& self) {
             open_limits.push_back(std::make_unique<ThreadLimit>(self.threads));
           })
      .def(
          "__exit__",
          [](const ThreadScope& /*self*/, const nb::args& /*error*/) {
            if (!open_limits.empty()) open_limits.pop_back();
          },
          nb::sig("def __exit__(self, *error: object) -> None"));
}

}  // namespace
}  // namespace postern::python

NB_MODULE(_native, module) {  // NOLINT(readability-identifier-naming)
  using namespace postern::python;
  join_interpreter();
  // Classes and functions take their home from this, and users find them in the package.
  module.attr("__name__") = "postern";
  for (const auto bind :
       {bind_runtime, bind_randomness, bind_rings, bind_matrices, bind_operators, bind_samplers,
        bind_gadgets, bind_parameters, bind_trapdoors, bind_signatures, bind_labels,
        bind_encryption, bind_kit, bind_schemes, bind_sweeps, bind_files})
    bind(module);
}
