// Writes a transcript of preimages as JSON Lines; docs/command.md has the format.
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>

#include "commands/commands.hpp"
#include "io/streams.hpp"
#include "io/targets.hpp"
#include "io/text.hpp"
#include "samplers.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

// Prints the entries of a matrix as JSON arrays.
class MatrixText {
 public:
  // `bound` is at least every magnitude. Negative values are raised by `lift`.
  MatrixText(ShortMatrix values, const Integer& bound, Integer lift = 0)
      : values_(std::move(values)), lift_(std::move(lift)), quoted_(bound.bit_length() > 53) {
    if (bound.bit_length() <= 62) words_ = values_.to_int64();
  }
  explicit MatrixText(const Matrix<>& residues)
      : MatrixText(residues.centred(), residues.ring().modulus(), residues.ring().modulus()) {}
  MatrixText(ShortMatrix gaussian, Stddev stddev)
      : MatrixText(std::move(gaussian), Integer::from_double(32 * stddev.value())) {}

  void append_column(std::string& out, std::size_t col) const {
    append_list(out, values_.rows(), [&](std::size_t row) { append_entry(out, row, col); });
  }

  std::string whole() const {
    std::string out;
    append_list(out, values_.rows(), [&](std::size_t row) {
      append_list(out, values_.cols(), [&](std::size_t col) { append_entry(out, row, col); });
    });
    return out;
  }

 private:
  static void append_list(std::string& out, std::size_t count, const auto& append_item) {
    out += '[';
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) out += ',';
      append_item(i);
    }
    out += ']';
  }

  void append_entry(std::string& out, std::size_t row, std::size_t col) const {
    const std::size_t degree = values_.degree();
    if (!words_.empty())
      return append_words(out, {&words_[(row * values_.cols() + col) * degree], degree});
    const std::vector<Integer> entry = values_.coefficients(row, col);
    append_list(out, degree, [&](std::size_t i) {
      ((out += '"') += (entry[i] < 0 ? entry[i] + lift_ : entry[i]).to_string()) += '"';
    });
  }

  void append_words(std::string& out, std::span<const std::int64_t> words) const {
    constexpr std::size_t kLongest = 23;  // A sign, 19 digits, two quotes and a comma.
    const std::int64_t lift = lift_.to_int64();
    const std::size_t start = out.size();
    out.resize(start + 1 + kLongest * words.size());
    char* next = &out[start];
    *next++ = '[';
    for (const std::int64_t word : words) {
      if (quoted_) *next++ = '"';
      next = std::to_chars(next, next + kLongest, word + (lift & (word >> 63))).ptr;
      if (quoted_) *next++ = '"';
      *next++ = ',';
    }
    next[-1] = ']';
    out.resize(static_cast<std::size_t>(next - out.data()));
  }

  ShortMatrix values_;
  Integer lift_;
  bool quoted_;                      // Many readers of JSON round numbers past 2^53.
  std::vector<std::int64_t> words_;  // Empty if the values may not fit.
};

struct Solved {
  Matrix<> targets;
  ShortMatrix preimages;
};

// A public matrix, and a way to sample its preimages.
struct Source {
  Matrix<> matrix;
  std::vector<Stddev> widths;  // Of each polynomial of x.
  std::string trapdoor;        // As JSON. Empty if the transcript has none.
  std::function<Solved(const Matrix<>& targets, Rng& rng)> sample;
};

Source gadget_source(const TrapdoorParams& params, const Arguments& arguments) {
  for (const char* flag :
       {"--stddev", "--perturbation", "--trapdoor-stddev", "--drop", "--construction", "--delegate",
        "--elliptic", "--bottom-stddev", "--tag-weight"})
    arguments.refuse(flag, "does not apply to --gadget, which has no trapdoor; leave it out");
  const Gadget& gadget = params.gadget();
  const SamplerOptions options = chosen_sampler(params, arguments);
  const Precision precision = options.precision.value_or(detail::default_precision(params));
  return {gadget.matrix(params.rank()),
          std::vector(params.rank() * gadget.digits(), gadget.stddev()), "",
          [=](const Matrix<>& targets, Rng& rng) {
            return Solved{targets,
                          gadget.sample_preimage(targets, rng, options.gadget_method, precision)};
          }};
}

// An approximate trapdoor draws its own targets. The transcript has A x in their place, since the
// error, which an exact preimage would absorb, is wider than x.
Solved solve_approximately(const PublicMatrix& matrix, const PreimageSampler& sampler,
                           std::size_t count, Rng& rng) {
  std::vector<ShortMatrix> columns;
  columns.reserve(count);
  while (columns.size() < count)
    columns.push_back(sampler.sample_approximate(UniformTarget::sample(matrix.params(), rng), rng));
  ShortMatrix preimages = beside(columns);
  return {matrix * preimages, std::move(preimages)};
}

// One tag serves the whole transcript, so it needs an inverse but no invertible differences.
Poly<> invertible_tag(const Ring& ring, std::size_t weight, Rng& rng) {
  constexpr int kTries = 200;
  for (int tries = 0; tries < kTries; ++tries) {
    Poly<> tag(Matrix<>(ring, sample_fixed_weight(ring, 1, 1, weight, rng)));
    if (try_inverse(tag)) return tag;
  }
  throw ParameterError(detail::concat("none of ", kTries, " tags of weight ", weight,
                                      " has an inverse in the ring (", ring,
                                      "); choose another --tag-weight, an odd one if q is even"));
}

SamplerOptions chosen_options(const TrapdoorParams& params, const Arguments& arguments) {
  SamplerOptions options = chosen_sampler(params, arguments);
  options.method = arguments.choice<PerturbationMethod>(
      "--perturbation", {{"slots", PerturbationMethod::slots},
                         {"sample-pz", PerturbationMethod::sample_pz},
                         {"cholesky", PerturbationMethod::cholesky}});
  if (arguments.has("--stddev")) options.stddev = arguments.stddev("--stddev", params.stddev());
  return options;
}

// The audit needs a block under the rows of the trapdoor, so x gets a third, of fresh samples, and
// the matrix a column of zeros.
Source ntru_source(const TrapdoorParams& params, const Arguments& arguments, Rng& rng) {
  if (arguments.count("--delegate", 0, 0) != 0) detail::require_gadget(params, "delegation");
  if (arguments.has("--tag-weight")) detail::require_gadget(params, "tags");
  const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
  const PreimageSampler sampler = trapdoor.sampler(chosen_options(params, arguments));
  const Stddev s = sampler.stddev();
  return {beside(matrix, Matrix<>(params.ring(), 1, 1)), std::vector(3, s),
          MatrixText(short_basis(trapdoor).col_range(0, 1), params.trapdoor_stddev()).whole(),
          [=](const Matrix<>& targets, Rng& stream) {
            const ShortMatrix x = sampler.sample_preimage(targets, stream);
            return Solved{targets, above(x, sample_gaussian(x.degree(), 1, x.cols(), s, stream))};
          }};
}

std::vector<Stddev> widths_of(const PreimageSampler& sampler, std::size_t count) {
  const TrapdoorParams& params = sampler.params();
  std::vector widths(count, sampler.bottom_stddev());
  std::fill_n(widths.begin(), params.trapdoor_rows(), sampler.stddev());
  const double s = sampler.stddev().value();
  const double e = params.error_stddev();
  if (detail::is_truncated(params))
    std::fill_n(widths.begin(), params.rank(), Stddev(std::sqrt(s * s + e * e)));
  return widths;
}

Source trapdoor_source(const TrapdoorParams& params, const Arguments& arguments, Rng& rng) {
  if (detail::is_ntru(params)) return ntru_source(params, arguments, rng);
  const SamplerOptions options = chosen_options(params, arguments);
  const std::size_t levels = arguments.count("--delegate", 0, 0);
  const bool approximate = detail::is_approximate(params);
  if (approximate)
    for (const char* flag : {"--targets", "--tag-weight"})
      arguments.refuse(flag, "would leak an approximate trapdoor; leave it out, or add --elliptic");
  if (levels != 0)
    for (const char* flag : {"--elliptic", "--bottom-stddev", "--tag-weight"})
      arguments.refuse(flag, "does not apply to a delegated trapdoor; leave it out");
  std::optional<Poly<>> tag;
  if (arguments.has("--tag-weight"))
    tag = invertible_tag(params.ring(),
                         arguments.count("--tag-weight", 1, 1, params.ring().degree()), rng);

  Trapdoor trapdoor = generate_trapdoor(params, rng).trapdoor;
  for (std::size_t level = 0; level < levels; ++level)
    trapdoor = delegate(
        trapdoor, sample_uniform(params.ring(), params.rank(), params.trapdoor_cols(), rng), rng);
  const PreimageSampler sampler = trapdoor.sampler(options);
  // The sampler stays untagged, and is given the tag with each call.
  if (tag) trapdoor = trapdoor.with_tag(*tag * Matrix<>::identity(params.ring(), params.rank()));
  const PublicMatrix matrix = trapdoor.public_matrix();
  const bool two_blocks = !trapdoor.is_dense() && trapdoor.reveal().rows() == 2 * params.rank();
  return {matrix.matrix(), widths_of(sampler, matrix.cols()),
          two_blocks ? MatrixText(trapdoor.reveal(), params.trapdoor_stddev()).whole() : "",
          [=](const Matrix<>& targets, Rng& stream) {
            if (tag) return Solved{targets, sampler.sample_preimage(targets, *tag, stream)};
            return approximate ? solve_approximately(matrix, sampler, targets.cols(), stream)
                               : Solved{targets, sampler.sample_preimage(targets, stream)};
          }};
}

// One number, or an array if the widths differ.
std::string widths_text(const std::vector<Stddev>& widths) {
  if (widths.front() == widths.back()) return exact_text(widths.front().value());
  std::string list;
  for (const Stddev width : widths) (list += list.empty() ? '[' : ',') += exact_text(width.value());
  return list + ']';
}

std::string header_line(const TrapdoorParams& params, const Source& source) {
  std::string line = Record()
                         .set("n", params.ring().degree())
                         .set("modulus", params.ring().modulus().to_string())
                         .set("base", detail::is_ntru(params) ? 2 : params.gadget().base())
                         .to_json();
  line.resize(line.rfind('}'));
  line += ", \"stddev\": " + widths_text(source.widths);
  line += ", \"public\": " + MatrixText(source.matrix).whole();
  if (!source.trapdoor.empty()) line += ", \"trapdoor\": " + source.trapdoor;
  return line + "}\n";
}

void write_preimages(const Source& source, const Matrix<>& targets, Rng& rng, Output& output) {
  Solved solved = source.sample(targets, rng);
  const MatrixText u(solved.targets);
  const MatrixText x(std::move(solved.preimages), source.widths.front());
  std::string lines;
  for (std::size_t col = 0; col < targets.cols(); ++col) {
    u.append_column(lines += "{\"u\": ", col);
    x.append_column(lines += ", \"x\": ", col);
    lines += "}\n";
    if (lines.size() >= 1 << 16 || col + 1 == targets.cols()) {
      output.write(lines);
      lines.clear();
    }
  }
}

// Part of seeded output, so it must not follow the number of threads.
std::size_t batch_columns(const Matrix<>& matrix) {
  constexpr std::size_t kCoefficients = std::size_t{1} << 19;
  return std::clamp<std::size_t>(kCoefficients / (matrix.cols() * matrix.ring().degree()), 1, 1024);
}

int sample(const Arguments& arguments) {
  const TrapdoorParams params = Gpv::params(chosen_scheme(arguments, Gpv::names()), arguments);
  const std::string path = arguments.text("--out", kStandardStream);
  require_other_file(path, arguments);
  std::optional<Matrix<>> chosen;
  if (arguments.has("--targets")) {
    arguments.refuse("--count", "and --targets both choose the targets; give only one of them");
    chosen = read_targets(arguments.text("--targets"), params.ring(), params.rank());
  }
  const std::size_t count =
      chosen ? chosen->cols() : arguments.count("--count", 1, 0, std::size_t{1} << 62);
  Output output(path, {.replace = arguments.force()});

  Rng rng = arguments.rng();
  const bool gadget = arguments.has("--gadget");
  const Source source =
      gadget ? gadget_source(params, arguments) : trapdoor_source(params, arguments, rng);
  if (!gadget) warn_if_insecure(params);
  output.write(header_line(params, source));
  for (std::size_t done = 0; done < count;) {
    const std::size_t cols = std::min(batch_columns(source.matrix), count - done);
    const Matrix<> targets = chosen ? chosen->block(0, done, params.rank(), cols)
                                    : sample_uniform(params.ring(), params.rank(), cols, rng);
    write_preimages(source, targets, rng, output);
    done += cols;
  }
  output.commit();
  return kSuccess;
}

}  // namespace

Command sample_command() {
  return {.name = "sample",
          .summary = "Write a throwaway trapdoor and its Gaussian preimages as JSON Lines",
          .examples = {"postern sample --n 16 --bits 20 --base 8 --count 20000",
                       "postern sample --scheme gpv-128 --count 10 --out transcript.jsonl"},
          .flags = Flags{{"--count", "N", "Uniform targets to sample (default: 1)"},
                         {"--targets", "FILE", "In place of --count: one JSON array u a line"},
                         {"--out", "FILE", "The transcript (default: standard output)"},
                         {"--gadget", "", "Sample preimages of the gadget alone"},
                         {"--stddev", "S", "A wider preimage than the parameters need"},
                         {"--tag-weight", "W", "Sample under a random binary tag of this weight"},
                         {"--perturbation", "NAME", "slots (default), sample-pz or cholesky"},
                         {"--delegate", "LEVELS", "Sample with a trapdoor delegated this often"},
                         scheme_flag(Gpv::names())} +
                   sampler_flags() + trapdoor_flags(),
          .run = sample,
          .streams = true};
}

}  // namespace postern::cli
