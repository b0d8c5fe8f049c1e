#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <stdexcept>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

namespace foothill::python {

namespace nb = nanobind;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws the library's message for a failure, as std::bad_alloc or as an Error.
void Check(aclError status);

// Keeps an array's memory alive, without a copy.
class Borrowed {
 public:
  // NumPy cannot export bfloat16, so such an array comes as 16-bit integers with `bfloat16` set.
  Borrowed(const char* name, nb::handle array, bool writable, bool bfloat16);

 private:
  friend class Descriptor;

  nb::ndarray<nb::ro, nb::device::cpu> array_;
  aclDataType dtype_;
};

// The array as the C interface and the checker see it. It needs no GIL.
class Descriptor {
 public:
  explicit Descriptor(const Borrowed& borrowed);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  // NOLINTNEXTLINE(google-explicit-constructor): stands in for the handle
  operator aclTensor*() const { return tensor_; }

 private:
  std::byte* storage_ = nullptr;
  size_t bytes_ = 0;
  aclTensor* tensor_ = nullptr;
};

}  // namespace foothill::python
