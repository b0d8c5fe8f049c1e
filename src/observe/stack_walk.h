#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

namespace foothill::observe {

struct Site;

// A thread's stack, from its innermost frame down to Python's interpreter or to a limit.
struct StackWalk {
  // Where a return address lies on the stack.
  struct Link {
    const uintptr_t* slot;
    uintptr_t value;
  };

  // Of the caller.
  static StackWalk Here();
  // Of the code that this signal handler has interrupted. It has no links.
  static StackWalk Interrupted();

  std::vector<uintptr_t> frames;  // an address within each call, without Foothill's own
  std::vector<Link> links;        // of all frames; empty if one of them could not be found
};

// Recognises a stack that was walked before, by the return addresses that the walk found on it.
// That takes a nanosecond or two for each frame, where the unwinder takes some hundred. It is a
// trie for each position of the stack's top, and a node says where the next return address lies.
class StackMemo {
 public:
  // `top` is the address of a frame of the calling thread, which must be that of one function in
  // all calls. Null if the stack from there on is new.
  const Site** Find(const void* top);
  void Add(const void* top, const StackWalk& walk, const Site* site);

 private:
  struct Node {
    const uintptr_t* slot = nullptr;  // null at the end of a stack
    uintptr_t value = 0;              // what it held last, which leads to `next`
    Node* next = nullptr;
    const Site* site = nullptr;
  };
  using Edge = std::pair<const void*, uintptr_t>;  // from a node or a top, by a value

  struct Hash {
    size_t operator()(const Edge& edge) const noexcept {
      return reinterpret_cast<uintptr_t>(edge.first) * 31 + edge.second;
    }
  };

  std::unordered_map<Edge, Node, Hash> nodes_;  // by the edge that leads to each
};

}  // namespace foothill::observe
