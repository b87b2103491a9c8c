#pragma once

#include <map>

#include "sim/io/onnx/expand/term.h"

// Formulas that several operators share.
namespace systole::expand {

inline Term absolute(const Term& x) { return maximum(x, -x); }
inline Term clamped(const Term& x, const Term& least, const Term& most) {
  return minimum(maximum(x, least), most);
}
Term truncated(const Term& x);  // towards zero
Term power(const Term& base, const Term& exponent);

// Makes whole numbers for an integer type. They wrap if it has up to 16 bits; the lanes do not keep
// the low bits of wider ones.
Term fitted(const Term& x, onnx_import::Type type);

// These mark what holds an attention mask as wide.
Term softmax(const Term& x, const Dims& axes);
Term log_softmax(const Term& x, const Dims& axes);

struct Activation {
  std::vector<std::pair<std::string, double>> attributes;  // up to two, with their defaults
  Term (*function)(const Term& x, double, double);
};

const std::map<std::string, Activation, std::less<>>& activations();

}  // namespace systole::expand
