#include "observe/symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "runtime/no_destructor.h"

#ifdef FOOTHILL_HAS_BACKTRACE
#include <backtrace.h>
#endif

namespace foothill::observe {
namespace {

// Templates can make a name pages long.
constexpr size_t kLongestName = 120;

// The functions at one address, innermost first.
struct Frames {
  struct Frame {
    const char* function = nullptr;
    const char* file = nullptr;
    int line = 0;
  };

  std::array<Frame, 8> list;
  size_t count = 0;
};

const char* PathOfObject(const dl_phdr_info& info) {
  return *info.dlpi_name != '\0' ? info.dlpi_name : program_invocation_name;
}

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

#ifdef FOOTHILL_HAS_BACKTRACE

// A frame without debug information is no fault of anyone's.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

// A state reads the debug information of the libraries that are loaded at its first use, and can
// never be freed. So a new one is made only for a library that none of the earlier ones knows.
class BacktraceStates {
 public:
  // Null if there is none. A new state must be used at once.
  backtrace_state* For(const Segment& segment) {
    if (segment.begin == segment.end) return nullptr;
    const auto known = states_.find({segment.bias, segment.path});
    if (known != states_.end()) return known->second;
    backtrace_state* state = backtrace_create_state(nullptr, 1, IgnoreError, nullptr);
    const auto add = [](dl_phdr_info* info, size_t /*size*/, void* data) {
      static_cast<std::vector<Library>*>(data)->emplace_back(info->dlpi_addr, PathOfObject(*info));
      return 0;
    };
    std::vector<Library> loaded;
    dl_iterate_phdr(add, &loaded);
    for (const Library& library : loaded) states_.try_emplace(library, state);
    return state;
  }

 private:
  using Library = std::pair<uintptr_t, std::string>;  // its bias and its path

  std::map<Library, backtrace_state*> states_;
};

Frames FramesAt(uintptr_t address, const Segment& segment) {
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
  backtrace_state* state = NoDestructor<BacktraceStates>().For(segment);
  if (state != nullptr) backtrace_pcinfo(state, address, add, IgnoreError, &frames);
  frames.count = std::max<size_t>(frames.count, 1);
  const char*& outermost = frames.list[frames.count - 1].function;
  if (state != nullptr && outermost == nullptr) {
    backtrace_syminfo(state, address, name, IgnoreError, static_cast<void*>(&outermost));
  }
  return frames;
}

#else

Frames FramesAt(uintptr_t address, const Segment& /*segment*/) {
  Frames frames;
  frames.count = 1;
  Dl_info info = {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers
  if (dladdr(reinterpret_cast<void*>(address), &info) != 0)
    frames.list[0].function = info.dli_sname;
  return frames;
}

#endif

}  // namespace

Segment SegmentAt(uintptr_t address) {
  std::pair<uintptr_t, Segment> search = {address, {}};
  const auto look = [](dl_phdr_info* info, size_t /*size*/, void* data) {
    auto& [sought, found] = *static_cast<std::pair<uintptr_t, Segment>*>(data);
    for (int i = 0; i < info->dlpi_phnum; ++i) {
      const auto& header = info->dlpi_phdr[i];
      const uintptr_t begin = info->dlpi_addr + header.p_vaddr;
      if (header.p_type != PT_LOAD || sought - begin >= header.p_memsz) continue;
      found = {begin, begin + header.p_memsz, info->dlpi_addr, PathOfObject(*info)};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(look, &search);
  return search.second;
}

bool DescribeFrame(uintptr_t address, std::string& text) {
  const Segment segment = SegmentAt(address);
  const Frames frames = FramesAt(address, segment);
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

}  // namespace foothill::observe
