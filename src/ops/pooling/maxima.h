#pragma once

#include "plan/builder.h"
#include "plan/parameter.h"

// Max pooling that gives the positions of its maxima, and its gradient.
namespace foothill {

struct MaximaArrays {
  const IntArray& kernel;
  const IntArray& stride;
  const IntArray& padding;
  const IntArray& dilation;
};

// As ReadWindows, within the limits of a step that gives positions.
Status ReadMaximaWindows(const MaximaArrays& arrays, bool ceil_mode, const View& self, Pool* pool,
                         Shape* pooled);

// The operands of these two have been checked.
Status AddMaxima(PlanBuilder& plan, const Pool& pool, const View& self, const View& out,
                 const View& positions);
// For positions in the last `axes` axes of `out`.
Status AddMaximaGradient(PlanBuilder& plan, const View& gradient, const View& positions, int axes,
                         const View& out);

}  // namespace foothill
