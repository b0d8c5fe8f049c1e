#include "ops/movement/reshape.h"

#include <optional>

namespace foothill::movement {

Status ReadReshaped(PlanBuilder& plan, const View& source, const Shape& shape, View* view) {
  View readable = source;
  if (!source.Reshape(shape)) FOOTHILL_TRY(plan.AddCopy(source, source.dtype, &readable));
  *view = *readable.Reshape(shape);
  return {};
}

Status WriteReshaped(PlanBuilder& plan, const View& target, const Shape& shape,
                     const std::function<Status(const View&)>& write, bool updates) {
  if (const std::optional<View> reshaped = target.Reshape(shape)) return write(*reshaped);
  View dense;
  FOOTHILL_TRY(plan.AddTemporary(target.name, target.dtype, target.shape, &dense));
  if (updates) plan.Add(Copy{}, {target}, {dense});
  FOOTHILL_TRY(write(*dense.Reshape(shape)));
  plan.Add(Copy{}, {dense}, {target});
  return {};
}

}  // namespace foothill::movement
