#include "observe/python_stack.h"

#include <dlfcn.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>

namespace foothill::observe {
namespace {

constexpr int kMostPythonFrames = 32;
constexpr std::array<std::string_view, 9> kLibraryPackages = {"torch",    "torch_npu", "foothill",
                                                              "_pytest",  "pluggy",    "pytest",
                                                              "unittest", "runpy",     "threading"};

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

std::string CodeAttribute(void* frame, const char* name) {
  const Reference code(Python().code_of(frame));
  return TextOf(Reference(Python().attribute(code.get(), name)).get());
}

std::string PackageOf(void* frame) {
  const Reference globals(Python().attribute(frame, "f_globals"));
  const std::string module = TextOf(globals ? Python().item(globals.get(), "__name__") : nullptr);
  return module.substr(0, module.find('.'));
}

// Appends the frame and its callers. Returns whether the outermost, if any, is PyTorch's.
bool DescribePythonFrames(void* frame, std::string& text) {
  std::string package = "torch";
  Reference caller;
  for (int count = 0; frame != nullptr && count < kMostPythonFrames; frame = caller.get()) {
    package = PackageOf(frame);
    if (std::ranges::find(kLibraryPackages, package) == kLibraryPackages.end()) {
      text += "      " + CodeAttribute(frame, "co_name") + " at " +
              CodeAttribute(frame, "co_filename") + ':' + std::to_string(Python().line_of(frame)) +
              '\n';
      ++count;
    }
    caller.reset(Python().caller_of(frame));
  }
  return package == "torch";
}

// The engine does not say whom it works for, so this takes every thread that waits for it.
void DescribeCallsOfBackward(void* own_frame, std::string& text) {
  void* const current_frames = Python().from_sys("_current_frames");
  const Reference frames(current_frames != nullptr ? Python().call(current_frames) : nullptr);
  const char* heading = "    in the backward pass of:\n";
  void* thread = nullptr;
  void* frame = nullptr;
  for (ssize_t at = 0; frames && Python().next_item(frames.get(), &at, &thread, &frame) != 0;) {
    if (frame == own_frame || CodeAttribute(frame, "co_name") != "_engine_run_backward") continue;
    text += std::exchange(heading, "    or of:\n");
    DescribePythonFrames(frame, text);
  }
}

}  // namespace

uintptr_t PythonInterpreterAddress() { return Python().is_initialized.address(); }

std::string PythonStack() {
  if (!Python().complete || Python().is_initialized() == 0) return {};
  void* const thread = Python().this_thread();
  if (thread == nullptr) return {};
  const PythonScope scope;
  const Reference frame(Python().frame_of(thread));
  std::string text;
  if (DescribePythonFrames(frame.get(), text)) DescribeCallsOfBackward(frame.get(), text);
  return text;
}

}  // namespace foothill::observe
