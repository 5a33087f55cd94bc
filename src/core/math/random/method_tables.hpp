// The tables of each method of TableGaussian.
#pragma once

#include <vector>

#include "postern/math/detail/wide_gaussian.hpp"
#include "random/table_methods.hpp"

namespace postern::detail {

template <class T>
using BuiltTable = std::vector<T>;

ConstantTimeGaussian::Tables constant_time_tables(Stddev stddev);
Cdt<BuiltTable> cdt_tables(const WideGaussian& gaussian);
KnuthYao<BuiltTable> knuth_yao_tables(const WideGaussian& gaussian);
Bernoulli<BuiltTable> bernoulli_tables(const WideGaussian& gaussian);
Ziggurat<BuiltTable> ziggurat_tables(const WideGaussian& gaussian);

}  // namespace postern::detail
