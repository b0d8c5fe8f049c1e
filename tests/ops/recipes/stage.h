#pragma once

#include <deque>
#include <vector>

#include "harness/device.h"
#include "recipes/recipe.h"

namespace foothill::test::recipes {

// Like Encode, but exact for every INT64 and UINT64.
Element EncodeScalar(aclDataType dtype, Real value);

// The device memory of one call, filled with the inputs' data and otherwise with poison.
class Stage {
 public:
  // Gives each tensor that is read its `before`.
  Stage(const Recipe& recipe, std::deque<Argument>& arguments, Rng& rng);

  // Runs both phases, waits, and gives each tensor that is written its `after`.
  void Launch(bool busy_stream, bool fails_at_the_wait);

  // Runs phase one with the arguments as they are now.
  void ExpectRefusal(aclnnStatus code, const char* word) const;
  void ExpectUntouched() const;

 private:
  aclnnStatus PhaseOne(uint64_t* workspace_size, aclOpExecutor** executor) const;
  aclTensor* Describe(const Argument& tensor) const;
  std::vector<Bytes> Download() const;
  void ExpectAsBefore(const std::vector<Bytes>& memory) const;

  const Recipe& recipe_;
  std::deque<Argument>& arguments_;
  bool offsets_in_addresses_;
  std::vector<Bytes> before_;  // Each buffer starts with a guard.
  std::deque<DeviceBuffer> buffers_;
};

}  // namespace foothill::test::recipes
