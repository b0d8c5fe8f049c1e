#include "observe/sites.h"

#include <unwind.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "observe/python_stack.h"
#include "observe/symbols.h"
#include "observe/torch_npu.h"
#include "runtime/no_destructor.h"

namespace foothill::observe {
namespace {

// Whether the code only passes a Python program's calls on.
bool IsPythonGlue(const Segment& segment) {
  constexpr std::array<std::string_view, 5> kLibraries = {
      "/libtorch", "/libc10", "/foothill/_core.", "/libffi", "/_ctypes."};
  const std::string_view path = segment.path;
  return std::ranges::any_of(
      kLibraries, [&](std::string_view name) { return path.find(name) != std::string_view::npos; });
}

std::string DescribeStack(const Site& site) {
  std::string text;
  const bool in_python = site.python_stack != nullptr;
  for (const uintptr_t address : site.frames) {
    if (address == 0) break;
    if (in_python || torch_npu_is_loaded) {
      const Segment segment = SegmentAt(address);
      if (segment.begin == SegmentAt(PythonInterpreterAddress()).begin) break;
      if (IsPythonGlue(segment)) continue;
    }
    if (!DescribeFrame(address, text)) break;
  }
  if (in_python) return text + *site.python_stack;
  return text.empty() && torch_npu_is_loaded ? "      torch-npu\n" : text;
}

class Stacks {
 public:
  const std::string& Of(const Site& site) {
    const std::lock_guard lock(mutex_);
    if (const auto known = stacks_.find(&site); known != stacks_.end()) return known->second;
    return stacks_[&site] = DescribeStack(site);
  }

 private:
  std::mutex mutex_;
  std::map<const Site*, std::string> stacks_;
};

class Sites {
 public:
  const std::string* Keep(std::string python_stack) {
    const std::lock_guard lock(mutex_);
    return &*python_stacks_.insert(std::move(python_stack)).first;
  }

  const Site* Capture(CallScope& scope, int depth) {
    Walk walk{{scope.call().stem, scope.call().suffix, {}, scope.python_stack()}, own_code_, depth};
    const auto add = [](_Unwind_Context* frame, void* data) {
      auto& [site, own, most, count] = *static_cast<Walk*>(data);
      int interrupted = 0;
      uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
      if (address == 0) return _URC_END_OF_STACK;  // below a thread's first frame
      if (interrupted == 0) --address;             // from the return address into the call
      if (count == 0 && address >= own.begin && address < own.end) return _URC_NO_REASON;
      site.frames[count++] = address;
      return count == most ? _URC_END_OF_STACK : _URC_NO_REASON;
    };
    _Unwind_Backtrace(add, &walk);
    const std::lock_guard lock(mutex_);
    return &*sites_.insert(walk.site).first;
  }

 private:
  struct Walk {
    Site site;
    const Segment& own;
    int most = 0;
    int count = 0;
  };

  struct Hash {
    size_t operator()(const Site& site) const {
      auto hash =
          reinterpret_cast<uintptr_t>(site.stem) ^ reinterpret_cast<uintptr_t>(site.python_stack);
      for (const uintptr_t address : site.frames) hash = hash * 31 + address;
      return hash;
    }
  };

  const Segment own_code_ = SegmentAt(reinterpret_cast<uintptr_t>(&SegmentAt));
  std::mutex mutex_;
  std::unordered_set<Site, Hash> sites_;
  std::unordered_set<std::string> python_stacks_;
};

}  // namespace

const std::string& Site::Stack() const { return NoDestructor<Stacks>().Of(*this); }

void CapturePythonStack(CallScope& call) {
  std::string stack = PythonStack();
  if (!stack.empty()) call.python_stack() = NoDestructor<Sites>().Keep(std::move(stack));
}

const Site* CurrentSite(int depth) {
  CallScope& scope = CallScope::Current();
  if (scope.site() == nullptr) scope.site() = NoDestructor<Sites>().Capture(scope, depth);
  return scope.site();
}

}  // namespace foothill::observe
