#include "observe/sites.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <link.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "base/status.h"
#include "runtime/immortal.h"
#include "runtime/observer.h"

namespace foothill::observe {
namespace {

// Templates can make a name pages long.
constexpr size_t kLongestName = 120;

// The loaded segment that holds an address.
struct Segment {
  uintptr_t address = 0;
  uintptr_t begin = 0;
  uintptr_t end = 0;
  uintptr_t bias = 0;
  const char* path = "?";
  uint64_t loads = 0;  // how many libraries the process has ever loaded
};

Segment SegmentAt(uintptr_t address) {
  Segment segment{address};
  const auto look = [](dl_phdr_info* info, size_t /*size*/, void* data) {
    auto& found = *static_cast<Segment*>(data);
    found.loads = info->dlpi_adds;
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const auto& header = info->dlpi_phdr[i];
      const uintptr_t begin = info->dlpi_addr + header.p_vaddr;
      if (header.p_type != PT_LOAD || found.address - begin >= header.p_memsz) continue;
      found.begin = begin;
      found.end = begin + header.p_memsz;
      found.bias = info->dlpi_addr;
      found.path = *info->dlpi_name != '\0' ? info->dlpi_name : program_invocation_name;
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(look, &segment);
  return segment;
}

// A frame without debug information is no fault of anyone's.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

backtrace_state* NewState() { return backtrace_create_state(nullptr, 1, IgnoreError, nullptr); }

std::string Demangle(const char* symbol) {
  const std::unique_ptr<char, decltype(&std::free)> plain(
      std::strncmp(symbol, "_Z", 2) == 0 ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                         : nullptr,
      std::free);
  std::string name = plain ? plain.get() : symbol;
  constexpr std::string_view kNoise = "(anonymous namespace)::";
  for (size_t at = 0; (at = name.find(kNoise)) != std::string::npos;) name.erase(at, kNoise.size());
  return name.size() <= kLongestName ? name : name.substr(0, kLongestName) + "...";
}

class Symbols {
 public:
  const std::string& StackOf(const Site& site) {
    const std::lock_guard lock(mutex_);
    if (const auto known = stacks_.find(&site); known != stacks_.end()) return known->second;
    std::string text;
    for (const uintptr_t address : site.frames) {
      if (address == 0 || !Describe(address, text)) break;
    }
    return stacks_[&site] = std::move(text);
  }

 private:
  // The functions at one address: more than one if some were inlined.
  struct Frames {
    struct Frame {
      const char* function = nullptr;
      const char* file = nullptr;
      int line = 0;
    };

    std::array<Frame, 8> list;
    size_t count = 0;
  };

  // False once it has come to main.
  bool Describe(uintptr_t address, std::string& text) {
    const Segment segment = SegmentAt(address);
    // A state knows only the libraries that were loaded at its first use.
    if (std::exchange(loads_, segment.loads) != segment.loads) state_ = NewState();
    const Frames frames = Look(address);
    for (size_t i = 0; i < frames.count; ++i) {
      const auto& [function, file, line] = frames.list[i];
      const std::string name = function != nullptr ? Demangle(function) : "?";
      text += file != nullptr ? Concat("      ", name, " at ", file, ':', line, '\n')
                              : Concat("      ", name, " in ", segment.path, "+0x", std::hex,
                                       address - segment.bias, '\n');
      if (name == "main") return false;
    }
    return true;
  }

  Frames Look(uintptr_t address) const {
    const auto add = [](void* data, uintptr_t, const char* file, int line, const char* function) {
      auto& found = *static_cast<Frames*>(data);
      // The last place is for the outermost function.
      found.count = std::min(found.count + 1, found.list.size());
      found.list[found.count - 1] = {function, file, line};
      return 0;
    };
    const auto name = [](void* data, uintptr_t, const char* symbol, uintptr_t, uintptr_t) {
      *static_cast<const char**>(data) = symbol;
    };
    Frames frames;
    if (state_ != nullptr) backtrace_pcinfo(state_, address, add, IgnoreError, &frames);
    frames.count = std::max<size_t>(frames.count, 1);
    const char*& outermost = frames.list[frames.count - 1].function;
    if (state_ != nullptr && outermost == nullptr) {
      backtrace_syminfo(state_, address, name, IgnoreError, static_cast<void*>(&outermost));
    }
    return frames;
  }

  std::mutex mutex_;
  backtrace_state* state_ = nullptr;
  uint64_t loads_ = 0;
  std::map<const Site*, std::string> stacks_;
};

class Sites {
 public:
  const Site* Capture(Call call, int depth) {
    Walk walk{{call.stem, call.suffix}, own_code_, depth};
    const auto add = [](void* data, uintptr_t address) {
      auto& [site, own, most, count] = *static_cast<Walk*>(data);
      if (count == 0 && address >= own.begin && address < own.end) return 0;
      if (address == UINTPTR_MAX) return 1;  // below a thread's first frame
      site.frames[count++] = address;
      return count == most ? 1 : 0;
    };
    backtrace_simple(state_, 0, add, IgnoreError, &walk);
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

  backtrace_state* const state_ = NewState();
  const Segment own_code_ = SegmentAt(reinterpret_cast<uintptr_t>(&SegmentAt));
  std::mutex mutex_;
  std::unordered_set<Site, Hash> sites_;
};

}  // namespace

const std::string& Site::Stack() const { return Immortal<Symbols>().StackOf(*this); }

const Site* CurrentSite(int depth) {
  CallScope& scope = CallScope::Current();
  if (scope.site() == nullptr) scope.site() = Immortal<Sites>().Capture(scope.call(), depth);
  return scope.site();
}

}  // namespace foothill::observe
