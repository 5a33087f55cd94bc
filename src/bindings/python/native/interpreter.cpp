#include "interpreter.hpp"

#include <unistd.h>

#include <chrono>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string>

#include "postern/pke/keys.hpp"

namespace postern::python {
namespace {

struct PythonCause {
  nb::python_error cause;
};

template <class LibraryError>
struct RaisedInPython : LibraryError, PythonCause {
  RaisedInPython(LibraryError error, const nb::python_error& original)
      : LibraryError(std::move(error)), PythonCause{original} {}
};

[[noreturn]] void throw_for_library(const nb::python_error& error) {
  const auto text = [&] {
    const nb::str message = in_python([&] { return nb::str(error.value()); });
    const nb::object bytes = message.attr("encode")("utf-8", "backslashreplace");
    return std::string(nb::borrow<nb::bytes>(bytes).c_str());
  };
  if (error.matches(PyExc_MemoryError)) throw RaisedInPython(std::bad_alloc(), error);
  if (error.matches(package_member("_errors", "ParameterError")))
    throw RaisedInPython(ParameterError(text()), error);
  if (error.matches(package_member("_errors", "SystemError")))
    throw RaisedInPython(SystemError(text()), error);
  throw nb::python_error(error);
}

void set_error(const char* kind, const char* message) {
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(
      message, static_cast<Py_ssize_t>(std::strlen(message)), "backslashreplace"));
  if (text.is_valid()) PyErr_SetObject(package_member("_errors", kind).ptr(), text.ptr());
}

// Any other exception goes on to nanobind.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  constexpr const char* kOutOfMemory = "out of memory; choose smaller dimensions";
  if (!thrown) sleep_until_exit();
  try {
    std::rethrow_exception(thrown);
  } catch (const PythonCause& error) {
    nb::python_error(error.cause).restore();
  } catch (const ParameterError& error) {
    set_error("ParameterError", error.what());
  } catch (const FormatError& error) {
    set_error("FormatError", error.what());
  } catch (const StateError& error) {
    set_error("StateError", error.what());
  } catch (const SystemError& error) {
    set_error("SystemError", error.what());
  } catch (const DecryptionError& error) {
    set_error("DecryptionError", error.what());
  } catch (const Error& error) {
    set_error("Error", error.what());
  } catch (const std::bad_alloc&) {
    set_error("OutOfMemoryError", kOutOfMemory);
  } catch (const std::length_error&) {
    set_error("OutOfMemoryError", kOutOfMemory);
  }
}

}  // namespace

void sleep_until_exit() noexcept {
  for (;;) pause();
}

WithoutGil::WithoutGil() noexcept
    : state_(PyGILState_Check() != 0 ? PyEval_SaveThread() : nullptr) {}

WithoutGil::~WithoutGil() {
  try {
    if (state_ != nullptr) PyEval_RestoreThread(state_);
  } catch (...) {
    sleep_until_exit();
  }
}

void with_gil(const std::function<void()>& body) {
  PyGILState_STATE state{};
  std::exception_ptr failure;
  try {
    state = PyGILState_Ensure();
    try {
      body();
    } catch (const nb::python_error& error) {
      throw_for_library(error);
    }
  } catch (...) {
    failure = std::current_exception();
    if (!failure) sleep_until_exit();
  }
  PyGILState_Release(state);
  if (failure) std::rethrow_exception(failure);
}

void poll_signals() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs 5 ms.
  constexpr std::chrono::milliseconds kInterval(100);
  thread_local Clock::time_point last;
  if (PyGILState_GetThisThreadState() == nullptr || Clock::now() - last < kInterval) return;
  with_gil([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  last = Clock::now();
}

nb::object package_member(const char* module, const char* name) {
  return import_module((std::string("postern.") + module).c_str()).attr(name);
}

void refuse_index(const std::string& message) {
  set_error("OutOfRangeError", message.c_str());
  throw nb::python_error();
}

void set_python_error() noexcept {
  try {
    translate(std::current_exception(), nullptr);
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

void join_interpreter() {
  nb::register_exception_translator(translate);
  nb::set_leak_warnings(false);  // The library keeps schemes for the life of the process.
}

}  // namespace postern::python
