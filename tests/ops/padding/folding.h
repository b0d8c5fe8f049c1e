#pragma once

#include "harness/call.h"

// What the rows share whose operators add the elements of one tensor into another.
namespace foothill::test {

// Declares the tensor of terms, which may be complex, an integer or BOOL.
Argument& FoldedTerms(Call& c, const char* name, const DTypes& dtypes, const Shape& shape);

// Element i of `terms` is added to element targets[i] of `out`, or to none if that is negative.
void ExpectFolded(Argument& out, const Argument& terms, const Shape& targets);

}  // namespace foothill::test
