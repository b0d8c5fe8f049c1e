#pragma once

#include "base/status.h"
#include "base/view.h"
#include "plan/builder.h"

namespace foothill {

// Gives the bits of a mask, which is packed as for ApplyMask, as a BOOL temporary of this shape.
Status UnpackMask(PlanBuilder& plan, const View& mask, const Shape& shape, View* flags);

}  // namespace foothill
