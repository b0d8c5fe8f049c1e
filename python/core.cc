// The extension module foothill._core: the C interface's operators, on borrowed arrays.

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <exception>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "borrowed.h"
#include "foothill/catalog.h"
#include "foothill/double_operators.h"
#include "foothill/foothill.h"

namespace foothill::python {
namespace {

using PhaseTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

const char* CheckText(const char* text) {
  if (text == nullptr) Check(ACL_ERROR_INVALID_PARAM);
  return text;
}

// Releases the GIL for its lifetime.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  // While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which
  // would abort the process here. The thread sleeps instead, as it does from Python 3.14 on.
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* const state_ = PyEval_SaveThread();
};

// A message may quote a variable or a path that is not UTF-8.
void TranslateError(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    if (message.is_valid()) PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
  }
}

void EnterCpu() {
  thread_local bool entered = false;
  if (entered) return;
  if (const std::string backend = CheckText(foothillGetBackendName()); backend != "cpu") {
    throw Error("FOOTHILL_BACKEND is " + backend + "; expected cpu, where the arrays are");
  }
  Check(aclrtSetDevice(0));
  entered = true;
}

void Launch(PhaseTwo phase_two, uint64_t workspace_size, aclOpExecutor* executor) {
  std::unique_ptr<aclOpExecutor, decltype(&aclDestroyAclOpExecutor)> unused(
      executor, aclDestroyAclOpExecutor);
  void* address = nullptr;
  if (workspace_size > 0) Check(aclrtMalloc(&address, workspace_size, ACL_MEM_MALLOC_HUGE_FIRST));
  const std::unique_ptr<void, decltype(&aclrtFree)> workspace(address, aclrtFree);
  Check(phase_two(address, workspace_size, executor, nullptr));
  std::ignore = unused.release();
  Check(aclrtSynchronizeStream(nullptr));
}

// How Python passes an argument of phase one.
template <class T>
using Passed = std::conditional_t<std::is_pointer_v<T>, const Borrowed&, T>;

template <class T>
T Lend(T value) {
  return value;
}
Descriptor Lend(const Borrowed& array) { return Descriptor(array); }

// The function takes phase one's arguments but the last two, and returns when the work is done.
template <class... Argument>
void Bind(nb::module_& module, const char* name, aclnnStatus (*phase_one)(Argument...),
          PhaseTwo phase_two) {
  using Arguments = std::tuple<Argument...>;
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    module.def(name, [=](Passed<std::tuple_element_t<kIndex, Arguments>>... arguments) {
      const WithoutGil released;
      EnterCpu();
      [&](const auto&... lent) {
        uint64_t workspace_size = 0;
        aclOpExecutor* executor = nullptr;
        Check(phase_one(lent..., &workspace_size, &executor));
        Launch(phase_two, workspace_size, executor);
      }(Lend(arguments)...);
    });
  }
  (std::make_index_sequence<sizeof...(Argument) - 2>());
}

auto Operators() {
  std::vector<std::tuple<std::string, std::string, std::string>> operators;
  for (size_t i = 0; i < foothillGetOperatorCount(); ++i) {
    const char* name = nullptr;
    const char* dtypes = nullptr;
    const char* backends = nullptr;
    Check(foothillGetOperator(i, &name, &dtypes, &backends));
    operators.emplace_back(name, backends, dtypes);
  }
  return operators;
}

uint32_t DeviceCount() {
  uint32_t count = 0;
  Check(aclrtGetDeviceCount(&count));
  return count;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own
NB_MODULE(_core, module) {
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  nb::register_exception_translator(TranslateError, error.ptr());
  nb::set_leak_warnings(false);  // a daemon thread keeps its arrays to the end
  nb::class_<Borrowed>(module, "Borrowed").def(nb::init<const char*, nb::handle, bool, bool>());

  module.def("version", foothillGetVersion);
  module.def("final_exit_status", foothillFinalExitStatus);
  module.def("backend", [] { return CheckText(foothillGetBackendName()); });
  module.def("instruction_set", [] { return CheckText(foothillGetInstructionSet()); });
  module.def("device_count", DeviceCount);
  module.def("thread_count", foothillGetThreadCount);
  module.def("operators", Operators);

#define FOOTHILL_BIND(name) Bind(module, #name, aclnn##name##GetWorkspaceSize, aclnn##name)
  FOOTHILL_BIND(DoubleExponential);
  FOOTHILL_BIND(DoubleLogit);
  FOOTHILL_BIND(DoubleLogitGrad);
  FOOTHILL_BIND(DoubleNanMedian);
  FOOTHILL_BIND(Kthvalue);
  FOOTHILL_BIND(LogicalAnd);
  FOOTHILL_BIND(LogicalNot);
  FOOTHILL_BIND(LogicalOr);
  FOOTHILL_BIND(LogicalXor);
  FOOTHILL_BIND(Logit);
  FOOTHILL_BIND(LogitGrad);
  FOOTHILL_BIND(LogSoftmax);
  FOOTHILL_BIND(LogSoftmaxBackward);
  FOOTHILL_BIND(Median);
  FOOTHILL_BIND(MedianDim);
  FOOTHILL_BIND(NanMedian);
  FOOTHILL_BIND(NanMedianDim);
  FOOTHILL_BIND(SimThreadExponential);
  FOOTHILL_BIND(Softmax);
  FOOTHILL_BIND(SoftmaxBackward);
}

}  // namespace foothill::python
