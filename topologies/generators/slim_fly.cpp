// Slim Fly (Besta and Hoefler 2014): the McKay-Miller-Siran graph of diameter 2 over the field of q elements.

#include "topologies/builder.hpp"
#include "topologies/generators/generators.hpp"

namespace weft::generators {
namespace {

/// An element is a polynomial over the integers modulo `prime`, its coefficients the digits of a number.
class GaloisField {
 public:
  GaloisField(unsigned prime, unsigned order) : prime_(prime), order_(order), logarithms_(order) {
    for (unsigned overflow = 1; !list_powers(overflow);) ++overflow;
    for (unsigned exponent = 0; exponent < powers_.size(); ++exponent)
      logarithms_[powers_[exponent]] = exponent;
  }

  unsigned add(unsigned a, unsigned b) const {
    unsigned sum = 0;
    for (unsigned place = 1; place < order_; place *= prime_) sum += (a / place + b / place) % prime_ * place;
    return sum;
  }
  unsigned multiply(unsigned a, unsigned b) const {
    return a == 0 || b == 0 ? 0 : power(logarithms_[a] + logarithms_[b]);
  }
  /// Of a primitive element.
  unsigned power(unsigned exponent) const { return powers_[exponent % powers_.size()]; }

 private:
  /// Lists the powers of x when x^n is `overflow`; true if they are all the elements but zero.
  bool list_powers(unsigned overflow) {
    powers_.clear();
    unsigned value = 1;
    do {
      powers_.push_back(value);
      const unsigned carries = value * prime_ / order_;
      value = value * prime_ % order_;
      for (unsigned i = 0; i < carries; ++i) value = add(value, overflow);
    } while (value != 1 && powers_.size() < order_);
    return value == 1 && powers_.size() == order_ - 1;
  }

  unsigned prime_;
  unsigned order_;
  std::vector<unsigned> powers_;
  std::vector<unsigned> logarithms_;
};

unsigned characteristic(const Spec& spec, unsigned q) {
  unsigned prime = 2;
  while (q % prime != 0) ++prime;
  unsigned rest = q;
  while (rest % prime == 0) rest /= prime;
  if (rest != 1) spec.refuse("q", "a prime power, such as 5, 7, 8, 9, 11 or 13");
  return prime;
}

/// The exponents of the differences that join switches within a column of the first half; the second adds 1.
std::vector<unsigned> column_exponents(unsigned q) {
  std::vector<unsigned> exponents;
  for (unsigned e = 0; e + 2 <= q; e += 2) exponents.push_back(e);
  if (q % 4 != 3) return exponents;
  exponents.clear();
  for (unsigned e = 0; e <= (q - 3) / 2; e += 2) exponents.insert(exponents.end(), {e, e + (q - 1) / 2});
  return exponents;
}

}  // namespace

FabricDraft generate_slim_fly(const Spec& spec) {
  const unsigned q = spec.count("q", std::nullopt, 3, max_ports);
  const GaloisField field(characteristic(spec, q), q);
  const std::vector<unsigned> exponents = column_exponents(q);
  const unsigned degree = q + exponents.size();
  const unsigned hosts = spec.count("hosts", (degree + 1) / 2, 0, max_ports);
  require_buildable(spec, 2.0 * q * q, 2.0 * q * q * hosts, degree + hosts);

  FabricBuilder builder(spec.name());
  std::vector<NodeId> switches;
  for (unsigned i = 0; i < 2 * q * q; ++i) {
    const std::vector at{static_cast<int>(i / q / q), static_cast<int>(i / q % q), static_cast<int>(i % q)};
    switches.push_back(
        builder.add_switch(fmt::format("sw-{}-{}-{}", at[0], at[1], at[2]), degree + hosts, at));
    builder.attach_hosts(switches.back(), hosts);
  }
  for (unsigned i = 0; i < switches.size(); ++i) {
    const unsigned half = i / q / q;
    const unsigned y = i % q;
    for (const unsigned exponent : exponents) {
      const unsigned other = field.add(y, field.power(exponent + half));
      if (y < other) builder.connect(switches[i], switches[i - y + other]);
    }
    // (1, m, c) is the line y = mx + c, cabled to its points (0, x, y).
    for (unsigned x = 0; half == 1 && x < q; ++x) {
      builder.connect(switches[i], switches[x * q + field.add(field.multiply(i / q % q, x), y)]);
    }
  }
  return std::move(builder).finish_draft("slimfly");
}

}  // namespace weft::generators
