#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/complex.h"
#include "movement/reference.h"

// What the rows of the scatters share. The order and the working precision of a scatter are
// promised, so its result is known exactly.
namespace foothill::test {

// As aclnnScatterReduce numbers them.
enum class Combining : uint8_t { kAssign, kSum, kProduct, kMax, kMin, kMean };

// An element of a list goes to one of a table. Both are numbered in row-major order.
struct Arrival {
  int64_t from;
  int64_t to;
};
using Arrivals = std::vector<Arrival>;

// The elements of an index tensor, where a negative one counts from the end of this length.
Shape PlacesOf(const Argument& index, int64_t length);
// For a list that has a slice of the table for each of the places along an axis.
Arrivals SliceArrivals(const Shape& table, int64_t axis, const Shape& places);

// Indices into an axis of this length. If they wrap, half are negative.
Distribution Indices(int64_t length, bool wraps);
// Any bits for an assignment, and otherwise small numbers.
Distribution TermsFor(aclDataType dtype, Combining how);
// Declares `self`, or `selfRef`.
Argument& ScatterTable(Call& c, bool in_place, aclDataType dtype, Shape shape, Combining how);
// Declares `out`, unless the table is written in place.
Argument& ScatterOut(Call& c, Argument& table);

// One sum or product, rounded as the dtype in which it is computed does.
Complex Combined(aclDataType dtype, Combining how, Complex a, Complex b);

// `bits` gives the elements of the list.
void ExpectAssigned(Argument& out, const Argument& table, const Arrivals& arrivals,
                    const std::function<Element(int64_t)>& bits);
// `results` holds the table beforehand.
void ExpectCombined(Argument& out, std::vector<Complex> results, const Arrivals& arrivals,
                    const std::vector<Complex>& list, Combining how, bool includes_self = true);
// Either of those.
void ExpectScattered(Argument& out, const Argument& table, const Arrivals& arrivals,
                     const Argument& list, Combining how, bool includes_self = true);
// The sums of a list in a table of zeros.
void ExpectSummed(Argument& out, const Arrivals& arrivals, const Argument& list);

}  // namespace foothill::test
