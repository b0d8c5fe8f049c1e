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
#include <span>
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

std::string WithoutParameters(const std::string& name) {
  int depth = 0;
  for (size_t at = name.rfind(')'); at != std::string::npos; --at) {
    if (name[at] == ')') ++depth;
    if (name[at] == '(' && --depth == 0) return name.substr(0, at) + "(...)";
  }
  return name;
}

// A dot begins the compiler's suffix for a part or a variant of the function, such as ".cold".
std::string Demangle(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('.')));
  const std::unique_ptr<char, decltype(&std::free)> plain(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  if (plain) name = plain.get();
  constexpr std::string_view kNoise = "(anonymous namespace)::";
  for (size_t at = 0; (at = name.find(kNoise)) != std::string::npos;) name.erase(at, kNoise.size());
  if (name.size() > kLongestName) name = WithoutParameters(name);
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
    if (symbol != nullptr) *static_cast<const char**>(data) = symbol;
  };
  Frames frames;
  backtrace_state* state = NoDestructor<BacktraceStates>().For(segment);
  if (state != nullptr) backtrace_pcinfo(state, address, add, IgnoreError, &frames);
  frames.count = std::max<size_t>(frames.count, 1);
  const char*& outermost = frames.list[frames.count - 1].function;
  // The debug information names a function with internal linkage without its scope.
  if (state != nullptr && (outermost == nullptr || std::strncmp(outermost, "_Z", 2) != 0)) {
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

std::vector<Function> FunctionsAt(uintptr_t address) {
  const Segment segment = SegmentAt(address);
  const Frames frames = FramesAt(address, segment);
  std::vector<Function> functions;
  for (const auto& [symbol, file, line] : std::span(frames.list).first(frames.count)) {
    functions.push_back(
        {symbol != nullptr ? symbol : "?", file != nullptr ? file : "", line, segment, address});
  }
  return functions;
}

std::string Describe(const Function& function) {
  const std::string name = Demangle(function.symbol);
  if (*function.file != '\0') return Concat(name, " at ", function.file, ':', function.line);
  return Concat(name, " in ", function.segment.path, "+0x", std::hex,
                function.address - function.segment.bias);
}

}  // namespace foothill::observe
