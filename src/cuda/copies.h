#pragma once

#include "cuda/submission.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Each queues work that the submission has admitted. The caller keeps the copy's snapshot.
Status QueueCopy(Submission& submission, const CopyBytes& copy);
Status QueueFill(Submission& submission, const FillBytes& fill);

}  // namespace foothill::cuda
