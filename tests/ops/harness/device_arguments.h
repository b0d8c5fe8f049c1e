#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "harness/case.h"
#include "harness/device.h"

// Puts a case on the device and makes the call.
namespace foothill::test {

// The device address of each buffer that a tensor names.
using Addresses = std::vector<uint8_t*>;

// Each buffer starts with a guard, which its size includes and its address skips.
std::vector<int64_t> BufferSizes(const Case& c);
Addresses AddressesOf(const std::deque<DeviceBuffer>& buffers);

class Descriptors {
 public:
  Descriptors(const Case& c, const Addresses& buffers);

  aclnnStatus PhaseOne(uint64_t* workspace_size, aclOpExecutor** executor) const;
  // What the descriptors of the outputs that are Resized now say.
  std::vector<Shape> FoundShapes(const Case& c) const;

 private:
  const Row& row_;
  std::vector<Word> words_;
  std::vector<std::shared_ptr<void>> owners_;
};

// Runs both phases and waits. The descriptors are destroyed between the phases, unless an output is
// Resized. Checks the size of the workspace, that nothing beside it is written, and that the
// floating-point mode is kept. Returns the shapes of the outputs that are Resized.
std::vector<Shape> Launch(const Case& c, const Addresses& buffers);

// The device memory of one call, filled with the inputs' data and otherwise with poison.
class DeviceArguments {
 public:
  // Gives each tensor its `before`.
  explicit DeviceArguments(Case& c);

  Addresses addresses() const { return AddressesOf(buffers_); }

  // Gives each output its `after`, and checks that no other byte has changed.
  void TakeOutputs();
  void ExpectUntouched() const;

 private:
  std::vector<Bytes> Download() const;
  void ExpectAsBefore(const std::vector<Bytes>& memory) const;

  Case& case_;
  std::vector<Bytes> before_;
  std::deque<DeviceBuffer> buffers_;
};

}  // namespace foothill::test
