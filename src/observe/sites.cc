#include "observe/sites.h"

#include <map>
#include <mutex>
#include <set>
#include <unordered_set>
#include <utility>

#include "observe/stack_text.h"
#include "observe/stack_walk.h"
#include "runtime/no_destructor.h"
#include "runtime/spin_lock.h"

namespace foothill::observe {
namespace {

// A recursive program may have a new stack for each call. From so many on, new ones are cut short.
constexpr size_t kMostWholeStacks = 65536;
constexpr size_t kFramesOfShortStack = 6;

class Stacks {
 public:
  const std::string& Of(const Site& site) {
    const std::lock_guard lock(mutex_);
    if (const auto known = stacks_.find(&site); known != stacks_.end()) return known->second;
    return stacks_[&site] = DescribeStack(*site.frames, site.python_stack);
  }

 private:
  std::mutex mutex_;
  std::map<const Site*, std::string> stacks_;
};

class Sites {
 public:
  [[gnu::noinline]] const Site* Capture(Site site) {
    const void* const top = __builtin_frame_address(0);
    std::unique_lock lock(mutex_);
    if (const Site** known = memo_.Find(top)) {
      site.frames = (*known)->frames;
      if (site != **known) *known = &*sites_.insert(site).first;
      return *known;
    }
    lock.unlock();
    StackWalk walk = StackWalk::Here();
    const Site* kept = Keep(site, std::move(walk.frames));
    lock.lock();
    memo_.Add(top, walk, kept);
    return kept;
  }

  const Site* Keep(Site site, Site::Frames frames) {
    const std::lock_guard lock(mutex_);
    if (stacks_.size() >= kMostWholeStacks && frames.size() > kFramesOfShortStack &&
        !stacks_.contains(frames)) {
      frames.resize(kFramesOfShortStack);
    }
    site.frames = &*stacks_.insert(std::move(frames)).first;
    return &*sites_.insert(site).first;
  }

 private:
  struct Hash {
    size_t operator()(const Site& site) const noexcept {
      const auto bits = [](const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); };
      return (bits(site.stem) * 31 + bits(site.frames)) * 31 + bits(site.python_stack);
    }
  };

  SpinLock mutex_;
  StackMemo memo_;
  std::set<Site::Frames> stacks_;
  std::unordered_set<Site, Hash> sites_;
};

}  // namespace

const std::string& Site::Stack() const { return NoDestructor<Stacks>().Of(*this); }

const Site* CurrentSite() {
  CallScope& scope = CallScope::Current();
  if (scope.site() == nullptr) {
    scope.site() = NoDestructor<Sites>().Capture(
        {scope.call().stem, scope.call().suffix, nullptr, scope.python_stack()});
  }
  return scope.site();
}

const Site* SiteOfAccess(Site::Frames frames, const std::string* python_stack) {
  return NoDestructor<Sites>().Keep({"the host", "", nullptr, python_stack}, std::move(frames));
}

}  // namespace foothill::observe
