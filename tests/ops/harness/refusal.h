#pragma once

#include <functional>
#include <string>

#include "harness/case.h"
#include "harness/device_arguments.h"

namespace foothill::test {

// Stands for either code that a null pointer may get where only other arguments ask for it.
inline constexpr aclnnStatus kNullOrInvalid = -1;

// Spoils a valid case in one way after another. Each time, the call must get its code and a message
// that names the operator and holds a given word, and must hand out no executor.
class Refusals {
 public:
  explicit Refusals(const Case& valid) : valid_(valid), staged_(valid), memory_(staged_) {}

  void Expect(const std::string& word, const std::function<void(Case&)>& spoil,
              aclnnStatus code = ACLNN_ERR_PARAM_INVALID) const;
  // With null pointers for the results of phase one.
  void ExpectNullResults(const std::function<void(Case&)>& spoil) const;
  // With a null or short workspace in phase two. Returns false if the call needs none.
  bool ExpectBadWorkspace(bool null) const;

  // Checks that none of these calls has written to a tensor.
  void Finish() const { memory_.ExpectUntouched(); }

 private:
  const Case valid_;
  Case staged_;
  DeviceArguments memory_;
};

}  // namespace foothill::test
