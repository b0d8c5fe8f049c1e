#pragma once

#include <functional>

#include "elementwise/operands.h"

// What the rows of functions of one number share.
namespace foothill::test::unary {

// A right value and its error bound, as docs/operators/functions.md gives it.
struct Expected {
  Real value;
  double ulps;
  bool flushes = false;  // it may be 0 if it is subnormal
  Real slack = 0;        // a further absolute error
};
using Function = std::function<Expected(Real x)>;

void ExpectFunction(const Argument& self, Argument& out, const Function& function);

// Declares self or selfRef. With a `reach`, its floats are mostly no larger than that.
Argument& Input(Call& c, const DTypes& dtypes, Form form = kPlain, double reach = 0);
// These end a row. The second gives out the dtype of self.
void Finish(Call& c, Argument& self, const Function& function);
void FinishAlike(Call& c, const Argument& self, const Function& function);
// Ends the row of an operator whose result is exact, and has the dtype of self.
void FinishExact(Call& c, Argument& self, const std::function<Real(Real)>& function);

// Every 16-bit number, and floats and doubles of every size and next to 1.
void Sweep(Call& c, const Function& function);

// FLOAT, DOUBLE and sometimes BFLOAT16, mostly as far below 0 as an exponential needs to leave the
// range, and else extreme.
Argument& ExtremeInput(Call& c, const char* name = "self");

}  // namespace foothill::test::unary
