#include "oracle/integers.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <boost/multiprecision/miller_rabin.hpp>
#include <numeric>
#include <random>
#include <stdexcept>

namespace oracle {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

std::vector<Big> parse(const Numbers& numbers) { return {numbers.begin(), numbers.end()}; }

Big floor_remainder(const Big& a, const Big& b) { return (a % b + b) % b; }

Big apply(const Big& a, char operation, const Big& b) {
  switch (operation) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return (a - floor_remainder(a, b)) / b;
    case '%':
      return floor_remainder(a, b);
    case '^':
      return pow(a, b.convert_to<unsigned>());
    default:
      throw std::invalid_argument("unknown operation");
  }
}

}  // namespace

Number calculate(const Number& a, char operation, const Number& b) {
  return apply(Big(a), operation, Big(b)).str();
}

Numbers calculate(const Numbers& a, char operation, const Number& b) {
  const Big operand(b);
  Numbers results;
  for (const Number& value : a) results.push_back(apply(Big(value), operation, operand).str());
  return results;
}

Numbers calculate(const Numbers& a, char operation, const Numbers& b) {
  if (a.size() != b.size()) throw std::invalid_argument("operands of different lengths");
  Numbers results;
  for (std::size_t i = 0; i < a.size(); ++i) results.push_back(calculate(a[i], operation, b[i]));
  return results;
}

Numbers centred(const Numbers& values, const Number& modulus) {
  const Big q(modulus);
  Numbers results;
  for (const Number& value : values) {
    const Big residue = floor_remainder(Big(value), q);
    results.push_back((2 * residue > q ? residue - q : residue).str());
  }
  return results;
}

Number squared_norm(const Numbers& values) {
  Big sum = 0;
  for (const Big& value : parse(values)) sum += value * value;
  return sum.str();
}

bool is_prime(const Number& candidate) {
  const Big value(candidate);
  std::mt19937_64 generator(1);
  return value >= 2 && miller_rabin_test(value, 25, generator);
}

Numbers random_numbers(std::size_t count, const Number& low, const Number& high,
                       std::uint64_t seed) {
  const Big first(low);
  const Big range = Big(high) - first + 1;
  std::mt19937_64 generator(seed);
  Numbers numbers(count);
  for (Number& number : numbers) {
    Big value = 0;
    for (std::size_t word = 0; word < msb(range) / 64 + 2; ++word)
      value = (value << 64) + generator();
    number = (first + value % range).str();
  }
  return numbers;
}

Numbers product(const Matrix& a, const Matrix& b) {
  std::vector<std::size_t> indices(a.rows * b.cols * a.degree);
  std::iota(indices.begin(), indices.end(), 0);
  return product(a, b, indices);
}

Numbers product(const Matrix& a, const Matrix& b, const std::vector<std::size_t>& indices) {
  if (a.cols != b.rows || a.degree != b.degree) throw std::invalid_argument("shapes differ");
  const std::size_t n = a.degree;
  const std::vector<Big> left = parse(a.coefficients);
  const std::vector<Big> right = parse(b.coefficients);
  Numbers results;
  for (const std::size_t index : indices) {
    const std::size_t row = index / n / b.cols;
    const std::size_t col = index / n % b.cols;
    const std::size_t power = index % n;
    Big sum = 0;
    for (std::size_t inner = 0; inner < a.cols; ++inner) {
      for (std::size_t i = 0; i < n; ++i) {
        const Big term = left.at((row * a.cols + inner) * n + i) *
                         right.at((inner * b.cols + col) * n + (power + n - i) % n);
        i <= power ? sum += term : sum -= term;
      }
    }
    results.push_back(sum.str());
  }
  return results;
}

}  // namespace oracle
