// postern/_sweeps.py has the calls that users see.
#include <thread>

#include "bindings.hpp"

namespace postern::python {
namespace {

using Axes = std::vector<std::pair<std::string, std::string>>;

// A row for as long as `measure` runs, on that thread. Its generator may go to other threads.
class RowObject {
 public:
  explicit RowObject(SweepRow& row) : row_(&row), rng_(std::in_place, row.rng()) {}

  void close() {
    row_ = nullptr;
    rng_.reset();
  }
  SweepRow& row() const {
    if (row_ == nullptr || thread_ != std::this_thread::get_id())
      throw StateError("a row serves only the call of `measure` that got it; use it there");
    return *row_;
  }
  nb::object rng() const { return row(), rng_->python(); }

  // The library moves the generator between its runs, so Python does not have it then.
  template <class Body>
  auto in_library(const Body& body) {
    const Lending lending(*this, nullptr, &row().rng());
    return body(*row_);
  }
  nb::object time(std::string_view column, const nb::callable& work) {
    return in_library([&](SweepRow& timed) {
      return timed.time(column, [&] {
        const Lending lending(*this, &timed.rng(), nullptr);
        return call_python(work);
      });
    });
  }

 private:
  class Lending {
   public:
    Lending(RowObject& row, Rng* during, Rng* after) : held_(row.rng_->held()), after_(after) {
      held_.lend(during);
    }
    Lending(const Lending&) = delete;
    Lending& operator=(const Lending&) = delete;
    ~Lending() { held_.lend(after_); }

   private:
    Held<Rng>& held_;
    Rng* after_;
  };

  SweepRow* row_;
  std::thread::id thread_ = std::this_thread::get_id();
  std::optional<Loan<Rng>> rng_;
};

void measure_in_python(nb::handle measure, SweepRow& row) {
  with_gil([&] {
    auto* lent = new RowObject(row);
    const nb::object python = nb::cast(lent, nb::rv_policy::take_ownership);
    const auto close = [](RowObject* object) { object->close(); };
    const std::unique_ptr<RowObject, decltype(close)> closing(lent);
    call_python(nb::borrow(measure), python);
  });
}

std::vector<SweepAxis> axes_of(const Axes& listed) {
  std::vector<SweepAxis> axes;
  for (const auto& [name, values] : listed) axes.push_back({name, values});
  return axes;
}

auto measured(const std::string& name, const Axes& axes, const std::vector<std::string>& columns,
              nb::handle measure, const std::vector<std::string>& words,
              const std::function<std::monostate(std::size_t, std::size_t)>& progress) {
  const Sweep sweep{name, axes_of(axes), columns, std::bind_front(measure_in_python, measure)};
  SweepTable table = measure_sweep(sweep, words, progress);
  return std::pair(std::move(table.columns), std::move(table.rows));
}

void bind_row(nb::module_& module) {
  nb::class_<RowObject>(module, "SweepRow", "One point of a sweep, and what is measured there.")
      .def(
          "count",
          [](const RowObject& self, std::string_view axis) { return self.row().count(axis); },
          "axis"_a, "The value of an axis, as an integer that is not negative.")
      .def(
          "real",
          [](const RowObject& self, std::string_view axis) { return self.row().real(axis); },
          "axis"_a, "The value of an axis, as a real.")
      .def(
          "text",
          [](const RowObject& self, std::string_view axis) { return self.row().text(axis); },
          "axis"_a, "The value of an axis, as text.")
      .def(
          "set",
          [](const RowObject& self, std::string_view column,
             const std::variant<Integer, std::string, double>& value) {
            std::visit([&](const auto& chosen) { self.row().set(column, chosen); }, value);
          },
          "column"_a, "value"_a, "Records a value.")
      .def("time", &RowObject::time, "column"_a, "work"_a,
           nb::sig("def time(self, column: str, work: collections.abc.Callable[[], _Result]) -> "
                   "_Result"),
           "Records the median milliseconds of work(), and returns the result of its first run.")
      .def_prop_ro("rng", &RowObject::rng, nb::sig("def rng(self) -> Rng"),
                   "From the system, or from the sweep's seed and this point.");
}

void make_encryption_sweep(Sweep* self, EncryptionScheme scheme, const Axes& axes,
                           const std::vector<std::string>& attributes, Count security_bits,
                           const std::optional<TrapdoorParams>& trapdoor_params,
                           const OptionValues& options, std::optional<Count> degree,
                           TrapdoorFamily family, bool elliptic) {
  new (self) Sweep(encryption_sweep(
      {scheme, attributes, {}, security_bits, trapdoor_params, options, degree, family, elliptic},
      axes_of(axes)));
}

}  // namespace

void bind_sweeps(nb::module_& module) {
  module.attr("_Result") = import_module("typing").attr("TypeVar")("_Result");
  bind_row(module);
  module.def("_measure_sweep", measured, kWithoutGil);
  nb::class_<Sweep>(module, "_EncryptionSweep")
      .def("__init__", make_encryption_sweep, kWithoutGil)
      .def_ro("name", &Sweep::name)
      .def_ro("columns", &Sweep::columns)
      .def_prop_ro("axes",
                   [](const Sweep& self) {
                     Axes axes;
                     for (const auto& [name, values] : self.axes) axes.emplace_back(name, values);
                     return axes;
                   })
      .def("measure", [](const Sweep& self, RowObject& row) {
        row.in_library([&](SweepRow& own) {
          const WithoutGil released;
          self.measure(own);
        });
      });
}

}  // namespace postern::python
