#include "postern/lattice/detail/long_coefficients.hpp"

#include <gtest/gtest.h>

#include "oracle/integers.hpp"

namespace postern::detail {
namespace {

using oracle::calculate;
using oracle::Number;
using oracle::Numbers;

Number two_to(std::size_t bits) { return calculate("2", '^', std::to_string(bits)); }

ShortMatrix matrix_of(const oracle::Matrix& numbers) {
  std::vector<Integer> values;
  for (const Number& number : numbers.coefficients) values.push_back(Integer::parse(number));
  return {numbers.degree, numbers.rows, numbers.cols, values};
}

Numbers numbers_of(const ShortMatrix& matrix) {
  Numbers numbers;
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    for (std::size_t col = 0; col < matrix.cols(); ++col)
      for (const Integer& value : matrix.coefficients(row, col))
        numbers.push_back(value.to_string());
  return numbers;
}

// Seeded values under 2^bits, then the largest, the least, and zero.
std::vector<oracle::Matrix> operands(const Shape& shape, std::size_t bits) {
  const Number high = calculate(two_to(bits), '-', "1");
  const Number low = calculate("0", '-', high);
  std::vector<oracle::Matrix> all;
  for (const Numbers& values :
       {oracle::random_numbers(shape.size(), low, high, bits), Numbers(shape.size(), high),
        Numbers(shape.size(), low), Numbers(shape.size(), "0")})
    all.push_back({shape.rows, shape.cols, shape.degree, values});
  return all;
}

void expect_trimmed(const ShortMatrix& got, const Numbers& expected) {
  EXPECT_EQ(numbers_of(got), expected);
  const Integer largest = got.infinity_norm();
  EXPECT_GE(bound_of(got), largest);
  EXPECT_LE(bound_of(got), std::max(2 * largest, Integer(1)));
}

TEST(LongCoefficients, ProductsAreExact) {
  const Field field(128);
  const struct {
    std::size_t degree, inner, left_bits, right_bits;
  } cases[] = {{1, 2, 3000, 25}, {1, 3, 60, 60},   {2, 1, 600, 1199}, {4, 2, 59, 59},
               {8, 1, 1, 1},     {16, 1, 119, 48}, {32, 2, 61, 121},  {64, 1, 180, 120},
               {64, 1, 26, 26},  {128, 1, 130, 48}};
  for (const auto& [degree, inner, left_bits, right_bits] : cases) {
    SCOPED_TRACE(testing::Message() << "degree " << degree << ", " << left_bits << " bits");
    for (const oracle::Matrix& a : operands({2, inner, degree}, left_bits))
      for (const oracle::Matrix& b : operands({inner, inner, degree}, right_bits))
        expect_trimmed(trimmed_product(field, matrix_of(a), matrix_of(b)), oracle::product(a, b));
  }
}

TEST(LongCoefficients, DifferencesAreExact) {
  for (const std::size_t left_bits : {1, 59, 60, 240})
    for (const std::size_t right_bits : {1, 59, 60, 180})
      for (const std::size_t shift : {0, 1, 59, 60, 61, 300})
        for (const oracle::Matrix& a : operands({2, 1, 2}, left_bits))
          for (const oracle::Matrix& b : operands({2, 1, 2}, right_bits))
            expect_trimmed(
                trimmed_difference(matrix_of(a), matrix_of(b), shift),
                calculate(a.coefficients, '-', calculate(b.coefficients, '*', two_to(shift))));
}

TEST(LongCoefficients, LeadingBitsAreRoundedDown) {
  for (const std::size_t shift : {0, 10, 11, 59, 60, 190}) {
    for (const oracle::Matrix& a : operands({2, 1, 8}, shift + 50)) {
      std::vector<double> leading(16);
      leading_bits(matrix_of(a), shift, leading);
      Numbers got;
      for (const double value : leading) got.push_back(Integer::from_double(value).to_string());
      EXPECT_EQ(got, calculate(a.coefficients, '/', two_to(shift)));
    }
  }
}

TEST(LongCoefficients, FitDependsOnTheValuesAndNotTheBound) {
  const auto fits = [](const Integer& value, std::size_t bound_bits) {
    const ShortMatrix matrix(2, 1, 1, std::vector<Integer>{-1, value});
    return fits_in_bits(with_bound(matrix, Integer(1) << bound_bits), 11);
  };
  for (const std::size_t bound_bits : {20, 200}) {
    for (const int value : {-2048, 0, 2047}) EXPECT_TRUE(fits(value, bound_bits));
    for (const int value : {-2049, 2048}) EXPECT_FALSE(fits(value, bound_bits));
  }
  for (const std::size_t bits : {60, 64, 120}) {
    EXPECT_FALSE(fits((Integer(1) << bits) + 1, 200));
    EXPECT_FALSE(fits(-(Integer(1) << bits) - 1, 200));
  }
}

}  // namespace
}  // namespace postern::detail
