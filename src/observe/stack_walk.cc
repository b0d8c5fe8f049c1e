#include "observe/stack_walk.h"

#include <unwind.h>

#include <array>

#include "base/page.h"
#include "observe/python_stack.h"
#include "observe/symbols.h"

namespace foothill::observe {
namespace {

constexpr size_t kMostFrames = 64;
constexpr size_t kMostLinks = 96;
constexpr size_t kMostNodes = size_t{1} << 17;  // of 64 bytes

// The unwinder calls back from C, so this does not allocate.
class Walker {
 public:
  explicit Walker(bool skips_handler) : skips_handler_(skips_handler) {}

  StackWalk Run() {
    const auto visit = [](_Unwind_Context* frame, void* walker) {
      return static_cast<Walker*>(walker)->Visit(frame) ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, this);
    return {{frames_.begin(), frames_.begin() + frame_count_},
            {links_.begin(), links_.begin() + (linked_ ? link_count_ : 0)}};
  }

 private:
  bool Visit(_Unwind_Context* frame) {
    static const Segment own_code = SegmentAt(reinterpret_cast<uintptr_t>(&SegmentAt));
    static const Segment interpreter = SegmentAt(PythonInterpreterAddress());
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
    if (address == 0) return false;  // below a thread's first frame
    if (interrupted != 0) {
      skips_handler_ = linked_ = false;
    } else {
      if (linked_) Link(frame, address);
      --address;  // from the return address into the call
    }
    if (skips_handler_ || own_code.Contains(address)) return true;
    if (interpreter.Contains(address)) return false;
    frames_[frame_count_++] = address;
    return frame_count_ < kMostFrames;
  }

  // `bottom` is the frame's stack pointer at its call.
  [[gnu::no_sanitize_address]] void Link(_Unwind_Context* frame, uintptr_t address) {
    const uintptr_t bottom = _Unwind_GetCFA(frame);
    const uintptr_t callee_bottom = std::exchange(bottom_, bottom);
#ifdef __aarch64__
    // It is in the callee's frame record, perhaps with a signature in its top bits.
    const uintptr_t slot = std::exchange(frame_record_, _Unwind_GetGR(frame, 29)) + 8;
#else
    const uintptr_t slot = bottom - 8;
#endif
    if (callee_bottom == 0) return;
    const auto* word = reinterpret_cast<const uintptr_t*>(PointerTo(slot));
    linked_ = link_count_ < kMostLinks && slot >= callee_bottom && slot < bottom &&
              (*word ^ address) << 16 == 0;
    if (linked_) links_[link_count_++] = {word, *word};
  }

  bool skips_handler_;
  bool linked_ = true;
  uintptr_t bottom_ = 0;
  [[maybe_unused]] uintptr_t frame_record_ = 0;
  std::array<uintptr_t, kMostFrames> frames_{};
  std::array<StackWalk::Link, kMostLinks> links_{};
  size_t frame_count_ = 0;
  size_t link_count_ = 0;
};

}  // namespace

StackWalk StackWalk::Here() { return Walker(false).Run(); }

StackWalk StackWalk::Interrupted() { return Walker(true).Run(); }

// A slot is read only if all before it held what they once did, so it lies in a live frame. Only
// alloca can have moved that frame's return address, and the slot then holds something else.
[[gnu::no_sanitize_address]] const Site** StackMemo::Find(const void* top) {
  const auto root = nodes_.find({top, 0});
  if (root == nodes_.end()) return nullptr;
  Node* node = &root->second;
  for (; node->slot != nullptr; node = node->next) {
    const uintptr_t value = *node->slot;
    if (value == node->value) continue;
    const auto other = nodes_.find({node, value});
    if (other == nodes_.end()) return nullptr;
    node->value = value;
    node->next = &other->second;
  }
  return node->site != nullptr ? &node->site : nullptr;
}

void StackMemo::Add(const void* top, const StackWalk& walk, const Site* site) {
  if (walk.links.empty()) return;
  if (nodes_.size() > kMostNodes) nodes_.clear();
  Node* node = &nodes_[{top, 0}];
  for (const auto [slot, value] : walk.links) {
    if (slot < top) continue;  // of the walk's own calls
    Node* const next = &nodes_[{node, value}];
    *node = {slot, value, next};
    node = next;
  }
  *node = {.site = site};
}

}  // namespace foothill::observe
