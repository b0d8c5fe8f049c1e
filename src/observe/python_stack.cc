#include "observe/python_stack.h"

#include <dlfcn.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/no_destructor.h"
#include "runtime/spin_lock.h"

namespace foothill::observe {
namespace {

constexpr int kMostPythonFrames = 32;
constexpr std::array<std::string_view, 9> kLibraryPackages = {"torch",    "torch_npu", "foothill",
                                                              "_pytest",  "pluggy",    "pytest",
                                                              "unittest", "runpy",     "threading"};
// The functions of the test runners that call a test or a fixture.
constexpr std::array<std::string_view, 3> kTestCallers = {"pytest_pyfunc_call", "call_fixture_func",
                                                          "_callTestMethod"};

// A function of Python's C interface, from 3.10 on. Every object is a void*.
template <class Signature>
class PythonFunction {
 public:
  PythonFunction(const char* name, bool& complete)
      : function_(reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name))) {
    complete = complete && function_ != nullptr;
  }
  auto operator()(auto... arguments) const { return function_(arguments...); }
  uintptr_t address() const { return reinterpret_cast<uintptr_t>(function_); }

 private:
  Signature* function_;
};

struct PythonApi {
  bool complete = true;
  PythonFunction<int()> is_initialized{"Py_IsInitialized", complete};
  PythonFunction<void*()> this_thread{"PyGILState_GetThisThreadState", complete};
  PythonFunction<int()> take_gil{"PyGILState_Ensure", complete};
  PythonFunction<void(int)> release_gil{"PyGILState_Release", complete};
  PythonFunction<int()> disable_collector{"PyGC_Disable", complete};
  PythonFunction<int()> enable_collector{"PyGC_Enable", complete};
  PythonFunction<void(void**, void**, void**)> fetch_error{"PyErr_Fetch", complete};
  PythonFunction<void(void*, void*, void*)> restore_error{"PyErr_Restore", complete};
  PythonFunction<void(void*)> release{"Py_DecRef", complete};
  PythonFunction<void(void*)> keep{"Py_IncRef", complete};
  PythonFunction<void*(void*)> frame_of{"PyThreadState_GetFrame", complete};
  PythonFunction<void*(void*)> caller_of{"PyFrame_GetBack", complete};
  PythonFunction<void*(void*)> code_of{"PyFrame_GetCode", complete};
  PythonFunction<int(void*)> line_of{"PyFrame_GetLineNumber", complete};
  PythonFunction<void*(void*, const char*)> attribute{"PyObject_GetAttrString", complete};
  PythonFunction<void*(void*, const char*)> item{"PyDict_GetItemString", complete};
  PythonFunction<int(void*, ssize_t*, void**, void**)> next_item{"PyDict_Next", complete};
  PythonFunction<void*(const char*)> from_sys{"PySys_GetObject", complete};
  PythonFunction<void*(void*)> call{"PyObject_CallNoArgs", complete};
  PythonFunction<void*(void*)> encode{"PyUnicode_EncodeFSDefault", complete};
  PythonFunction<const char*(void*)> bytes_of{"PyBytes_AsString", complete};
  PythonFunction<void()> clear_error{"PyErr_Clear", complete};
  // From 3.11 on, a frame's instruction is much quicker to find than its line.
  bool has_instructions = true;
  PythonFunction<int(void*)> instruction_of{"PyFrame_GetLasti", has_instructions};
};

const PythonApi& Python() {
  static const PythonApi api;
  return api;
}

struct ReleaseReference {
  void operator()(void* object) const { Python().release(object); }
};
using Reference = std::unique_ptr<void, ReleaseReference>;

// Holds the GIL, and keeps the program from noticing: its pending exception stays, and the garbage
// collector does not run its destructors in the middle of its call.
class PythonScope {
 public:
  PythonScope() { Python().fetch_error(&type_, &value_, &traceback_); }
  PythonScope(const PythonScope&) = delete;
  PythonScope& operator=(const PythonScope&) = delete;
  ~PythonScope() {
    Python().restore_error(type_, value_, traceback_);
    if (collects_) Python().enable_collector();
    Python().release_gil(gil_);
  }

 private:
  // While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which
  // would abort the process in a client's destructor. The thread sleeps instead.
  static int TakeGil() {
    try {
      return Python().take_gil();
    } catch (...) {
      while (true) pause();
    }
  }

  const int gil_ = TakeGil();
  const bool collects_ = Python().disable_collector() != 0;
  void* type_ = nullptr;
  void* value_ = nullptr;
  void* traceback_ = nullptr;
};

// Empty unless the object is a string.
std::string TextOf(void* object) {
  const Reference bytes(object != nullptr ? Python().encode(object) : nullptr);
  if (!bytes) Python().clear_error();
  return bytes ? Python().bytes_of(bytes.get()) : "";
}

std::string PackageOf(void* frame) {
  const Reference globals(Python().attribute(frame, "f_globals"));
  const std::string module = TextOf(globals ? Python().item(globals.get(), "__name__") : nullptr);
  return module.substr(0, module.find('.'));
}

std::string AttributeText(void* object, const char* name) {
  return TextOf(Reference(Python().attribute(object, name)).get());
}

// The texts of all stacks so far. To write one takes a microsecond for each frame, so each code
// object and each line is described once, and a stack is known by the addresses of its lines.
class PythonStacks {
 public:
  const std::string* Of(void* frame) {
    Lines lines;
    if (AddFrames(frame, lines)) AddCallsOfBackward(frame, lines);
    if (lines.empty()) return nullptr;
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = by_lines_.try_emplace(std::move(lines));
    if (!is_new) return entry->second;
    std::string text;
    for (const char* line : entry->first) text += line;
    return entry->second = &*texts_.insert(std::move(text)).first;
  }

 private:
  using Lines = std::vector<const char*>;

  struct Code {
    std::string place;  // a line without its number; empty for a library's code
    bool is_torch = false;
    bool runs_backward = false;
    bool calls_test = false;
    std::unordered_map<int, std::string> lines;  // by instruction
  };

  // The code object is kept, so that no other gets its address.
  Code& CodeOf(void* frame) {
    const Reference object(Python().code_of(frame));
    std::unique_lock lock(mutex_);
    if (const auto known = codes_.find(object.get()); known != codes_.end()) return known->second;
    lock.unlock();
    const std::string package = PackageOf(frame);
    const std::string name = AttributeText(object.get(), "co_name");
    Code code{"",
              package == "torch",
              name == "_engine_run_backward",
              std::ranges::count(kTestCallers, name) > 0,
              {}};
    if (std::ranges::find(kLibraryPackages, package) == kLibraryPackages.end()) {
      code.place = "      " + name + " at " + AttributeText(object.get(), "co_filename") + ':';
    }
    Python().keep(object.get());
    lock.lock();
    return codes_.try_emplace(object.get(), std::move(code)).first->second;
  }

  const char* LineOf(void* frame, Code& code) {
    const int instruction =
        Python().has_instructions ? Python().instruction_of(frame) : Python().line_of(frame);
    const std::lock_guard lock(mutex_);
    std::string& line = code.lines[instruction];
    if (line.empty()) line = code.place + std::to_string(Python().line_of(frame)) + '\n';
    return line.c_str();
  }

  // Appends the frame and its callers, up to a test. Returns whether the outermost, if any, is
  // PyTorch's.
  bool AddFrames(void* frame, Lines& lines) {
    bool is_torch = true;
    Reference caller;
    lines.reserve(lines.size() + kMostPythonFrames);
    for (int count = 0; frame != nullptr && count < kMostPythonFrames; frame = caller.get()) {
      Code& code = CodeOf(frame);
      is_torch = code.is_torch;
      if (code.calls_test) break;
      if (!code.place.empty()) {
        lines.push_back(LineOf(frame, code));
        ++count;
      }
      caller.reset(Python().caller_of(frame));
    }
    return is_torch;
  }

  // The engine does not say whom it works for, so this takes every thread that waits for it.
  void AddCallsOfBackward(void* own_frame, Lines& lines) {
    void* const current_frames = Python().from_sys("_current_frames");
    const Reference frames(current_frames != nullptr ? Python().call(current_frames) : nullptr);
    const char* heading = "    in the backward pass of:\n";
    void* thread = nullptr;
    void* frame = nullptr;
    for (ssize_t at = 0; frames && Python().next_item(frames.get(), &at, &thread, &frame) != 0;) {
      if (frame == own_frame || !CodeOf(frame).runs_backward) continue;
      lines.push_back(std::exchange(heading, "    or of:\n"));
      AddFrames(frame, lines);
    }
  }

  SpinLock mutex_;  // for a Python without a GIL
  std::unordered_map<void*, Code> codes_;
  std::map<Lines, const std::string*> by_lines_;
  std::set<std::string> texts_;
};

}  // namespace

uintptr_t PythonInterpreterAddress() { return Python().is_initialized.address(); }

const std::string* PythonStack() {
  if (!Python().complete || Python().is_initialized() == 0) return nullptr;
  void* const thread = Python().this_thread();
  if (thread == nullptr) return nullptr;
  const PythonScope scope;
  const Reference frame(Python().frame_of(thread));
  return NoDestructor<PythonStacks>().Of(frame.get());
}

}  // namespace foothill::observe
