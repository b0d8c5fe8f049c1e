// The graph compiler's calls that torch-npu links. It builds the arguments before it asks for the
// operator, so those calls succeed, and the refusal can name the operator.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "api/private.h"

struct aclTensorDesc {  // NOLINT(readability-identifier-naming): the interface's name
  aclDataType dtype;
  aclFormat format;
  std::vector<int64_t> dims;
};

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

aclTensorDesc* aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t* dims,
                                   aclFormat format) {
  return new aclTensorDesc{dtype, format, {dims, dims + rank}};
}
void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }
aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc->dtype; }
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) { return desc->format; }
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc->dims.size(); }
aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t axis, int64_t* size) {
  if (axis >= desc->dims.size()) return ACL_ERROR_INVALID_PARAM;
  *size = desc->dims[axis];
  return ACL_SUCCESS;
}

// The attributes are never read, so all share one handle.
void* aclopCreateAttr() {
  static char attributes = 0;
  return &attributes;
}

// These ignore their arguments, and so need not declare them.
#define FOOTHILL_ACCEPT(name) \
  aclError name() { return ACL_SUCCESS; }
FOOTHILL_ACCEPT(aclSetTensorDescName)
FOOTHILL_ACCEPT(aclSetTensorFormat)
FOOTHILL_ACCEPT(aclSetTensorPlaceMent)
FOOTHILL_ACCEPT(aclSetTensorShape)
FOOTHILL_ACCEPT(aclopDestroyAttr)
FOOTHILL_ACCEPT(aclopSetAttrBool)
FOOTHILL_ACCEPT(aclopSetAttrDataType)
FOOTHILL_ACCEPT(aclopSetAttrFloat)
FOOTHILL_ACCEPT(aclopSetAttrInt)
FOOTHILL_ACCEPT(aclopSetAttrListBool)
FOOTHILL_ACCEPT(aclopSetAttrListFloat)
FOOTHILL_ACCEPT(aclopSetAttrListInt)
FOOTHILL_ACCEPT(aclopSetAttrListListInt)
FOOTHILL_ACCEPT(aclopSetAttrString)

// The operator's type is the first of eleven parameters.
aclError aclopCompileAndExecute(const char* type) {
  char message[256];
  std::snprintf(message, sizeof message,
                "the operator %s needs the graph compiler, which Foothill does not provide; "
                "expected an operator that `foothill ops` lists",
                type != nullptr ? type : "(null)");
  return FoothillRefuse(__func__, message);
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
