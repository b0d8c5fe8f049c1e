#pragma once

#include <functional>

#include "plan/builder.h"

// A tensor's elements in row-major order under another shape, which has as many. If its strides
// cannot express that shape, they pass through a dense temporary.
namespace foothill::movement {

// `view` may be `source`.
Status ReadReshaped(PlanBuilder& plan, const View& source, const Shape& shape, View* view);

// `write` adds the steps that write its view. They need not write all of it if it `updates`.
Status WriteReshaped(PlanBuilder& plan, const View& target, const Shape& shape,
                     const std::function<Status(const View&)>& write, bool updates = false);

// The shape of all the view's elements on one axis.
inline Shape FlatShape(const View& view) { return Shape::Of({view.shape.Count()}); }

}  // namespace foothill::movement
