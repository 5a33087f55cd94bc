// Passing control, and errors, between the library and the interpreter.
#pragma once

#include <nanobind/nanobind.h>

#include <exception>
#include <functional>
#include <string>
#include <utility>

namespace postern::python {

namespace nb = nanobind;

// Up to 3.13, an interpreter that is shutting down ends a thread that asks for the GIL by unwinding
// its stack. A `catch (...)` sees that as a null exception, and must call this, or the process
// aborts. From 3.14 on, Python does the same itself.
[[noreturn]] void sleep_until_exit() noexcept;

// For a step that may run Python's code, and owns no object itself. A thread that is ended there
// stops here, before any destructor can free an object without the GIL.
auto in_python(const auto& step) {
  try {
    return step();
  } catch (...) {
    if (!std::current_exception()) sleep_until_exit();
    throw;
  }
}

template <class... Arguments>
nb::object call_python(const nb::object& function, Arguments&&... arguments) {
  return in_python([&] { return function(std::forward<Arguments>(arguments)...); });
}

inline nb::module_ import_module(const char* name) {
  return in_python([&] { return nb::module_::import_(name); });
}

// nanobind's own may not throw, so the process would abort if Python ended the thread there.
inline bool has_attribute(nb::handle object, const char* name) {
  return in_python([&] { return PyObject_HasAttrString(object.ptr(), name) != 0; });
}

// Lets other Python threads run while it lives. No Python object may be touched meanwhile.
class WithoutGil {
 public:
  WithoutGil() noexcept;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;  // Null if this thread did not have the GIL.
};

// Every call that may reach a scheme needs this, however short: it may wait for a thread that is
// in one of the scheme's Python methods.
inline const nb::call_guard<WithoutGil> kWithoutGil;

// Runs `body` with the GIL, from any thread. The Python errors on which the library acts reach it
// as its own, and keep their tracebacks.
void with_gil(const std::function<void()>& body);

// For the loop of a batch: throws if Ctrl-C was pressed.
void poll_signals();

// A member of one of the package's Python modules, such as "_errors".
nb::object package_member(const char* module, const char* name);

// A slice or an index that lies outside a matrix.
[[noreturn]] void refuse_index(const std::string& message);

// Makes the exception that is being handled Python's current error.
void set_python_error() noexcept;

void join_interpreter();

}  // namespace postern::python
