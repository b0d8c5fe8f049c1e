#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string_view>
#include <type_traits>
#include <utility>

#include "aclnn/acl_meta.h"

// The table of operator tests. call.h says how to write a row.
namespace foothill::test {

class Call;

// An argument on its way to a C parameter of any type. It is converted beforehand, because the call
// may be made in a floating-point mode that would round differently or trap.
struct Word {
  void* pointer = nullptr;
  int64_t integer = 0;
  double as_double = 0;
  float as_float = 0;

  template <class T>
  T As() const {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(pointer);
    } else if constexpr (std::is_same_v<T, double>) {
      return as_double;
    } else if constexpr (std::is_same_v<T, float>) {
      return as_float;
    } else {
      return static_cast<T>(integer);
    }
  }
};

template <class Function>
struct Signature;

template <class... Parameters>
struct Signature<aclnnStatus(Parameters...)> {
  static constexpr size_t kParameters = sizeof...(Parameters);

  static aclnnStatus Apply(void* function, const Word* words) {
    return [&]<size_t... kPlaces>(std::index_sequence<kPlaces...>) {
      return reinterpret_cast<aclnnStatus (*)(Parameters...)>(function)(
          words[kPlaces].template As<Parameters>()...);
    }
    (std::index_sequence_for<Parameters...>());
  }
};

struct Row {
  using PhaseTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

  const char* op;
  const char* name;
  bool is_example;
  size_t parameters;  // of phase one
  aclnnStatus (*apply)(void* phase_one, const Word* words);
  void (*body)(Call& c);
  // Looked up by name, so that the program also starts with a library that lacks the operator.
  void* phase_one = nullptr;
  PhaseTwo phase_two = nullptr;
};

bool Register(Row row) noexcept;
const std::deque<Row>& Rows();
// The operator's unnamed row.
const Row& FindRow(std::string_view op);

// Whether the catalog lists the operator for the back end in use.
bool BackEndRuns(std::string_view op);

}  // namespace foothill::test

// OP_TEST(aclnnX) is followed by a function body, in which `c` is the Call. Further rows of the
// same operator need a name: OP_TEST(aclnnX, Name).
#define OP_TEST(op, ...) FOOTHILL_ROW(op, __VA_ARGS__, false)
// One particular call, which is dense unless it says otherwise. No other calls are derived from it.
#define OP_EXAMPLE(op, name) FOOTHILL_ROW(op, name, true)

#define FOOTHILL_ROW(op, name, is_example)                                                      \
  void op##name##Body(Call& c);                                                                 \
  [[maybe_unused]] const bool op##name##Registered =                                            \
      Register({#op, #name, is_example, Signature<decltype(op##GetWorkspaceSize)>::kParameters, \
                Signature<decltype(op##GetWorkspaceSize)>::Apply, op##name##Body});             \
  void op##name##Body(Call& c)
