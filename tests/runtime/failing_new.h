#pragma once

#include <cstdint>

// Linking this replaces operator new for the whole process, the library included.
namespace foothill::test {

// While it lives, this thread's allocation number `first`, counted from 0, fails. So do all later
// ones if `lasting`.
class AllocationFailure {
 public:
  AllocationFailure(int first, bool lasting);
  ~AllocationFailure();

  bool happened() const { return count_ > first_; }

  // Counts one allocation.
  bool Strikes();

 private:
  int first_;
  bool lasting_;
  int count_ = 0;
};

// Blocks from operator new that have not been deleted, on any thread.
int64_t LiveAllocations();

}  // namespace foothill::test
