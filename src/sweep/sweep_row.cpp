#include <algorithm>
#include <utility>

#include "postern/support/detail/text.hpp"
#include "postern/sweep/detail/cell_text.hpp"
#include "postern/sweep/detail/plan.hpp"
#include "postern/sweep/sweep.hpp"

namespace postern {
namespace {

using detail::concat;
using detail::quote;
using detail::RowState;

// A UsageError ends the sweep, where a ParameterError would mark one point after another.
void require_declared(const RowState& state, std::string_view column) {
  if (std::ranges::count(state.plan.measurements, column) == 0)
    throw detail::UsageError(
        concat("the sweep has no column ", quote(column), " to set; add it to Sweep::columns"));
}

// A generator that can stand in for `rng`, until it dies.
class SpareRng {
 public:
  explicit SpareRng(Rng& rng) : rng_(rng), other_(std::move(rng.split(1).front())) {}
  SpareRng(const SpareRng&) = delete;
  SpareRng& operator=(const SpareRng&) = delete;
  ~SpareRng() {
    if (in_place_) std::swap(rng_, other_);
  }

  void put_in_place() {
    if (!std::exchange(in_place_, true)) std::swap(rng_, other_);
  }

 private:
  Rng& rng_;
  Rng other_;
  bool in_place_ = false;
};

}  // namespace

std::string SweepRow::text(std::string_view axis) const {
  std::string value = state_->point.cells.field(axis).text;
  if (value.empty())
    throw detail::UsageError(
        concat("the sweep has no axis ", quote(axis), " to read; add it to Sweep::axes"));
  return value;
}

std::size_t SweepRow::count(std::string_view axis) const {
  const std::string flag = detail::flag_of_column(axis);
  detail::Arguments single;
  single.set(flag, text(axis));
  return single.count(flag, 0, 0, std::numeric_limits<std::ptrdiff_t>::max());
}

double SweepRow::real(std::string_view axis) const {
  return detail::parse_real(detail::flag_of_column(axis), text(axis));
}

void SweepRow::set(std::string_view column, const Integer& value) {
  require_declared(*state_, column);
  state_->cells.set(column, value);
}

void SweepRow::set(std::string_view column, std::string_view text) {
  require_declared(*state_, column);
  state_->cells.set(column, std::string(text));
}

void SweepRow::set_real(std::string_view column, double value) {
  require_declared(*state_, column);
  state_->cells.set_real(column, value);
}

void SweepRow::set_time(std::string_view column, const std::function<void()>& first_run,
                        const std::function<void()>& later_run) {
  require_declared(*state_, column);
  // The clock decides the number of later runs, so they must not draw from the row's stream.
  SpareRng spare(rng());
  bool first = true;
  const auto next_run = [&] {
    state_->tell_progress();
    if (std::exchange(first, false)) return &first_run;
    spare.put_in_place();
    return &later_run;
  };
  const auto run = [](const std::function<void()>* work) { (*work)(); };
  set_real(column, detail::rounded_value(detail::median_ms(state_->effort, next_run, run)));
}

Rng& SweepRow::rng() { return state_->rng; }

}  // namespace postern
