#include "observe/sites.h"

#include <unwind.h>

#include <map>
#include <mutex>
#include <unordered_set>
#include <utility>

#include "observe/symbols.h"
#include "runtime/no_destructor.h"
#include "runtime/observer.h"

namespace foothill::observe {
namespace {

class Stacks {
 public:
  const std::string& Of(const Site& site) {
    const std::lock_guard lock(mutex_);
    if (const auto known = stacks_.find(&site); known != stacks_.end()) return known->second;
    std::string text;
    for (const uintptr_t address : site.frames) {
      if (address == 0 || !DescribeFrame(address, text)) break;
    }
    return stacks_[&site] = std::move(text);
  }

 private:
  std::mutex mutex_;
  std::map<const Site*, std::string> stacks_;
};

class Sites {
 public:
  const Site* Capture(Call call, int depth) {
    Walk walk{{call.stem, call.suffix}, own_code_, depth};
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
      auto hash = reinterpret_cast<uintptr_t>(site.stem);
      for (const uintptr_t address : site.frames) hash = hash * 31 + address;
      return hash;
    }
  };

  const Segment own_code_ = SegmentAt(reinterpret_cast<uintptr_t>(&SegmentAt));
  std::mutex mutex_;
  std::unordered_set<Site, Hash> sites_;
};

}  // namespace

const std::string& Site::Stack() const { return NoDestructor<Stacks>().Of(*this); }

const Site* CurrentSite(int depth) {
  CallScope& scope = CallScope::Current();
  if (scope.site() == nullptr) scope.site() = NoDestructor<Sites>().Capture(scope.call(), depth);
  return scope.site();
}

}  // namespace foothill::observe
