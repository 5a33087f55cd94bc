// Tests of distributions, which share no code with the library. Each gives a score in standard
// errors: about that of a standard normal value, or of the worst of several, if the samples fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace oracle {

inline constexpr double kScoreLimit = 5;

// Pr[y] ~ exp(-(y - centre)^2 / (2 stddev^2)) over the integers, to about 2^-56 of itself.
long double gaussian_probability(std::int64_t y, double centre, double stddev);
// Pr[low < N < high] for a standard normal N, as precise in the tails as in the middle.
long double normal_probability(long double low, long double high);

// Pearson's test against any weights. Neighbours are pooled until a cell expects 20 samples.
double chi_square_score(std::span<const double> counts, std::span<const double> weights);
// Against Pr[y] ~ exp(-(y - centre)^2 / (2 stddev^2)), outcome by outcome. In: stddev <= 10^4.
double discrete_gaussian_score(std::span<const std::int64_t> samples, double centre, double stddev);
// Against the continuous normal distribution of mean 0, by chi-square and by variance.
double normal_score(std::span<const double> samples, double stddev);
// Against the uniform distribution on 0, ..., outcomes - 1.
double uniform_score(std::span<const std::int64_t> samples, std::size_t outcomes);

struct RealMatrix {
  RealMatrix(std::size_t row_count, std::size_t col_count)
      : rows(row_count), cols(col_count), values(rows * cols) {}
  double& operator()(std::size_t row, std::size_t col) { return values[row * cols + col]; }
  double operator()(std::size_t row, std::size_t col) const { return values[row * cols + col]; }

  std::size_t rows, cols;
  std::vector<double> values;
};

// The real matrix that multiplies like a matrix over R[X] / (X^degree + 1) with these coefficients.
RealMatrix embedding(std::span<const double> coefficients, std::size_t rows, std::size_t cols,
                     std::size_t degree);
RealMatrix gram(const RealMatrix& matrix);  // M M^T.
RealMatrix scaled_identity(std::size_t size, double diagonal);

// `samples` holds one vector after another. Against a Gaussian of mean 0 and this covariance: the
// worst of each mean, each entry of the whitened covariance, its trace, and all entries together.
double covariance_score(std::span<const double> samples, const RealMatrix& covariance);
// For samples that should be spherical: how far their covariance leans toward a symmetric pattern.
// It finds a fault of a known form with far fewer samples than covariance_score needs.
double pattern_score(std::span<const double> samples, double stddev, const RealMatrix& pattern);

}  // namespace oracle
