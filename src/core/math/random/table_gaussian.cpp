#include "postern/math/table_gaussian.hpp"

#include "postern/support/error.hpp"
#include "random/method_tables.hpp"

namespace postern {
namespace detail {
namespace {

template <class Method>
std::shared_ptr<const GaussianSource> source_of(Method method) {
  return std::make_shared<VariableTimeGaussian<Method>>(std::move(method));
}

std::shared_ptr<const GaussianSource> make_source(Stddev stddev, GaussianMethod method) {
  if (stddev.value() < TableGaussian::kMinStddev || stddev.value() > TableGaussian::kMaxStddev)
    throw ParameterError(concat(
        "standard deviation ", stddev.value(), " does not suit a table; choose one from ",
        TableGaussian::kMinStddev, " to ", TableGaussian::kMaxStddev, ", or use IntegerGaussian"));
  switch (method) {
    case GaussianMethod::constant_time:
      return std::make_shared<ConstantTimeGaussian>(constant_time_tables(stddev));
    case GaussianMethod::cdt:
      return source_of(cdt_tables(WideGaussian(stddev)));
    case GaussianMethod::knuth_yao:
      return source_of(knuth_yao_tables(WideGaussian(stddev)));
    case GaussianMethod::bernoulli:
      return source_of(bernoulli_tables(WideGaussian(stddev)));
    case GaussianMethod::ziggurat:
      return source_of(ziggurat_tables(WideGaussian(stddev)));
  }
  throw ParameterError(concat("there is no Gaussian method ", static_cast<int>(method),
                              "; choose one of kGaussianMethods"));
}

}  // namespace
}  // namespace detail

std::string_view to_string(GaussianMethod method) noexcept {
  constexpr std::array<std::string_view, kGaussianMethods.size()> kNames = {
      "constant-time", "cdt", "knuth-yao", "bernoulli", "ziggurat"};
  const auto index = static_cast<std::size_t>(method);
  return index < kNames.size() ? kNames[index] : "unknown";
}

TableGaussian::TableGaussian(Stddev stddev, GaussianMethod method)
    : stddev_(stddev), method_(method), source_(detail::make_source(stddev, method)) {}

std::size_t TableGaussian::table_bytes() const noexcept { return source_->table_bytes(); }

void TableGaussian::sample(std::span<std::int32_t> out, Rng& rng) const {
  detail::SourceOf random(rng);
  source_->sample(out, random);
}

}  // namespace postern
