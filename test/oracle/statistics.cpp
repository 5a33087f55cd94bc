#include "oracle/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace oracle {
namespace {

constexpr double kImpossible = std::numeric_limits<double>::infinity();

// Wilson and Hilferty: the cube root of a chi-square value is nearly normal.
double standardised(double chi_square, double freedom) {
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(chi_square / freedom) - (1 - variance)) / std::sqrt(variance);
}

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double dot(const double* a, const double* b, std::size_t size) {
  return std::inner_product(a, a + size, b, 0.0);
}

RealMatrix cholesky(const RealMatrix& matrix) {
  RealMatrix lower(matrix.rows, matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest = matrix(i, j) - dot(&lower(i, 0), &lower(j, 0), j);
      if (i == j && rest <= 0) throw std::invalid_argument("the covariance is not positive");
      lower(i, j) = i == j ? std::sqrt(rest) : rest / lower(j, j);
    }
  }
  return lower;
}

std::size_t count_vectors(std::span<const double> samples, std::size_t size) {
  if (samples.empty() || samples.size() % size != 0)
    throw std::invalid_argument("the samples are not whole vectors");
  return samples.size() / size;
}

}  // namespace

long double gaussian_probability(std::int64_t y, double centre, double stddev) {
  const auto exponent = [&](std::int64_t at) {
    return std::pow((static_cast<long double>(at) - centre) / stddev, 2) / 2;
  };
  const std::int64_t nearest = std::llround(centre);
  const auto reach = static_cast<std::int64_t>(12 * stddev) + 2;
  long double total = 0;
  for (std::int64_t at = nearest - reach; at <= nearest + reach; ++at)
    total += std::exp(exponent(nearest) - exponent(at));
  return std::exp(exponent(nearest) - exponent(y)) / total;
}

long double normal_probability(long double low, long double high) {
  if (low + high < 0) return normal_probability(-high, -low);
  return (std::erfc(low / std::sqrt(2.0L)) - std::erfc(high / std::sqrt(2.0L))) / 2;
}

double chi_square_score(std::span<const double> counts, std::span<const double> weights) {
  constexpr double kLeastExpected = 20;
  const double scale = sum_of(counts) / sum_of(weights);
  std::vector<double> seen(1);
  std::vector<double> expected(1);
  double left = sum_of(counts);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0 && weights[i] * scale < 1e-9) return kImpossible;
    if (expected.back() >= kLeastExpected && left >= kLeastExpected) {
      seen.push_back(0);
      expected.push_back(0);
    }
    seen.back() += counts[i];
    expected.back() += weights[i] * scale;
    left -= weights[i] * scale;
  }
  if (seen.size() < 2) throw std::invalid_argument("too few samples for a chi-square test");
  double chi_square = 0;
  for (std::size_t i = 0; i < seen.size(); ++i)
    chi_square += (seen[i] - expected[i]) * (seen[i] - expected[i]) / expected[i];
  return standardised(chi_square, static_cast<double>(seen.size() - 1));
}

double discrete_gaussian_score(std::span<const std::int64_t> samples, double centre,
                               double stddev) {
  const auto reach = static_cast<std::int64_t>(10 * stddev) + 2;
  const std::int64_t first = std::llround(centre) - reach;
  std::vector<double> counts(2 * reach + 1);
  std::vector<double> weights;
  for (std::int64_t y = first; y <= first + 2 * reach; ++y)
    weights.push_back(std::exp(-std::pow((static_cast<double>(y) - centre) / stddev, 2) / 2));
  for (const std::int64_t sample : samples) {
    if (sample < first || sample > first + 2 * reach) return kImpossible;
    ++counts[sample - first];
  }
  return chi_square_score(counts, weights);
}

double normal_score(std::span<const double> samples, double stddev) {
  constexpr int kCells = 128;
  constexpr double kStep = 0.125;
  std::vector<double> counts(kCells);
  std::vector<double> weights;
  for (int cell = -kCells / 2; cell < kCells / 2; ++cell)
    weights.push_back(static_cast<double>(normal_probability(cell * kStep, (cell + 1) * kStep)));
  for (const double sample : samples) {
    const double cell = std::floor(sample / stddev / kStep) + kCells / 2.0;
    if (!(cell >= 0 && cell < kCells)) return kImpossible;
    ++counts[static_cast<std::size_t>(cell)];
  }
  return std::max(chi_square_score(counts, weights),
                  covariance_score(samples, scaled_identity(1, stddev * stddev)));
}

double uniform_score(std::span<const std::int64_t> samples, std::size_t outcomes) {
  std::vector<double> counts(outcomes);
  for (const std::int64_t sample : samples) {
    if (static_cast<std::size_t>(sample) >= outcomes) return kImpossible;
    ++counts[sample];
  }
  return chi_square_score(counts, std::vector<double>(outcomes, 1));
}

RealMatrix embedding(std::span<const double> coefficients, std::size_t rows, std::size_t cols,
                     std::size_t degree) {
  RealMatrix matrix(rows * degree, cols * degree);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.cols; ++j) {
      const double value =
          coefficients[(i / degree * cols + j / degree) * degree + (i + matrix.cols - j) % degree];
      matrix(i, j) = i % degree >= j % degree ? value : -value;
    }
  }
  return matrix;
}

RealMatrix gram(const RealMatrix& matrix) {
  RealMatrix result(matrix.rows, matrix.rows);
  const double* values = matrix.values.data();
  for (std::size_t i = 0; i < matrix.rows; ++i)
    for (std::size_t j = 0; j < matrix.rows; ++j)
      result(i, j) = dot(values + i * matrix.cols, values + j * matrix.cols, matrix.cols);
  return result;
}

RealMatrix scaled_identity(std::size_t size, double diagonal) {
  RealMatrix matrix(size, size);
  for (std::size_t i = 0; i < size; ++i) matrix(i, i) = diagonal;
  return matrix;
}

double covariance_score(std::span<const double> samples, const RealMatrix& covariance) {
  const std::size_t size = covariance.rows;
  const auto count = static_cast<double>(count_vectors(samples, size));
  RealMatrix lower = cholesky(covariance);
  RealMatrix products(size, size);
  std::vector<double> white(size);
  std::vector<double> sums(size);
  for (; !samples.empty(); samples = samples.subspan(size)) {
    for (std::size_t i = 0; i < size; ++i) {
      white[i] = (samples[i] - dot(&lower(i, 0), white.data(), i)) / lower(i, i);
      sums[i] += white[i];
      for (std::size_t j = 0; j <= i; ++j) products(i, j) += white[i] * white[j];
    }
  }
  double worst = 0;
  double trace = 0;
  double chi_square = 0;
  for (std::size_t i = 0; i < size; ++i) {
    worst = std::max(worst, std::abs(sums[i]) / std::sqrt(count));
    for (std::size_t j = 0; j <= i; ++j) {
      const double score = i == j ? (products(i, i) - count) / std::sqrt(2 * count)
                                  : products(i, j) / std::sqrt(count);
      worst = std::max(worst, std::abs(score));
      trace += i == j ? score : 0;
      chi_square += score * score;
    }
  }
  if (!std::isfinite(chi_square)) return kImpossible;
  const auto dimension = static_cast<double>(size);
  return std::max({worst, std::abs(trace) / std::sqrt(dimension),
                   standardised(chi_square, dimension * (dimension + 1) / 2)});
}

// x^T P x has the mean tr P and the variance 2 |P|^2 for standard normal x.
double pattern_score(std::span<const double> samples, double stddev, const RealMatrix& pattern) {
  const std::size_t size = pattern.rows;
  const auto count = static_cast<double>(count_vectors(samples, size));
  const double* entries = pattern.values.data();
  double excess = 0;
  for (; !samples.empty(); samples = samples.subspan(size))
    for (std::size_t i = 0; i < size; ++i)
      excess += samples[i] * dot(entries + i * size, samples.data(), size) / (stddev * stddev) -
                pattern(i, i);
  return std::abs(excess) / std::sqrt(2 * count * dot(entries, entries, size * size));
}

}  // namespace oracle
