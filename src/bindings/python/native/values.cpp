#include "values.hpp"

namespace postern::python {
namespace {

// By halves, which keeps a long integer from taking quadratic time.
Integer integer_of(const nb::object& number) {
  int overflow = 0;
  const long long word = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (overflow == 0) return word;
  const std::size_t half = nb::cast<std::size_t>(number.attr("bit_length")()) / 2;
  const nb::object high = number >> nb::int_(half);
  return (integer_of(high) << half) + integer_of(number - (high << nb::int_(half)));
}

std::string shown(nb::handle object) {
  constexpr std::size_t kLongest = 60;
  const auto text = nb::cast<std::string>(call_python(nb::builtins()["ascii"], object));
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "...";
}

}  // namespace

void refuse_type(nb::handle object, const std::string& role, nb::handle taker) {
  const nb::object signature = taker.attr("__doc__");
  const nb::str message(
      call_python(package_member("_errors", "wrong_type"), object, role, signature));
  throw nb::type_error(message.c_str());
}

std::optional<Integer> Convert<Integer>::from(nb::handle object) {
  if (PyIndex_Check(object.ptr()) == 0) return std::nullopt;
  const nb::object number = nb::steal(PyNumber_Index(object.ptr()));
  if (number.is_valid()) return integer_of(number);
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nb::python_error();
  PyErr_Clear();  // Every NumPy array claims to be an index.
  return std::nullopt;
}

nb::object Convert<Integer>::to(const Integer& value) {
  if (value.bit_length() < 64) return nb::int_(value.to_int64());
  const std::size_t half = value.bit_length() / 2;
  const Integer high = value >> half;
  return (to(high) << nb::int_(half)) + to(value - (high << half));
}

std::optional<Count> Convert<Count>::from(nb::handle object) {
  const std::optional<Integer> value = Convert<Integer>::from(object);
  if (!value) return std::nullopt;
  if (value->bit_length() > 63)
    throw ParameterError("a count of " + std::to_string(value->bit_length()) +
                         " bits is too large; keep it under 2^63");
  if (*value < 0)
    throw ParameterError(value->to_string() + " is negative; give a count of 0 or more");
  return Count{static_cast<std::size_t>(value->to_int64())};
}

std::optional<Stddev> Convert<Stddev>::from(nb::handle object) {
  if (const auto whole = Convert<Integer>::from(object)) return Stddev(whole->to_double());
  const std::optional<double> sigma = take<double>(object);
  return sigma ? std::optional(Stddev(*sigma)) : std::nullopt;
}

std::optional<Buffer> Convert<Buffer>::from(nb::handle object) {
  if (nb::isinstance<nb::str>(object)) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    if (text == nullptr) {
      PyErr_Clear();
      throw ParameterError("text with a lone surrogate has no UTF-8; encode it to bytes yourself");
    }
    return Buffer{Bytes(std::string_view(text, size)),
                  std::make_shared<nb::object>(nb::borrow(object))};
  }
  if (PyObject_CheckBuffer(object.ptr()) == 0) return std::nullopt;
  // The view keeps the object from changing its size.
  const nb::object view = nb::steal(PyMemoryView_FromObject(object.ptr()));
  if (!view.is_valid()) throw nb::python_error();
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  if (buffer.itemsize != 1 || PyBuffer_IsContiguous(&buffer, 'C') == 0)
    throw ParameterError("the data is not one run of single bytes; give its tobytes()");
  return Buffer{Bytes(std::span(static_cast<const std::byte*>(buffer.buf), buffer.len)),
                std::make_shared<nb::object>(view)};
}

std::optional<Path> Convert<Path>::from(nb::handle object) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&bytes)) != 0)
    return Path(nb::steal<nb::bytes>(bytes).c_str());
  const nb::python_error error;
  if (error.matches(PyExc_TypeError)) return std::nullopt;
  if (!error.matches(PyExc_ValueError)) throw nb::python_error(error);
  // It may be a secret key in binary form, so no message may quote it.
  throw ParameterError("no file can have that name; give a path, and not the data itself");
}

std::optional<std::size_t> position_among(nb::handle object, std::span<const char* const> names) {
  if (!nb::isinstance<nb::str>(object)) return std::nullopt;
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (object.equal(nb::str(names[i]))) return i;
    choices += std::string(i == 0 ? "'" : ", '") + names[i] + "'";
  }
  throw ParameterError(shown(object) + " is not one of the choices; choose from " + choices);
}

}  // namespace postern::python
