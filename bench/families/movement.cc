#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_constant_pad_nd.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_im2col.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_reflection_pad1d.h"
#include "aclnnop/aclnn_repeat.h"
#include "aclnnop/aclnn_repeat_interleave.h"
#include "aclnnop/aclnn_roll.h"
#include "aclnnop/aclnn_tril.h"
#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "aclnnop/aclnn_zero.h"
#include "calls.h"

namespace {

// A list of the two inputs. It would destroy them with itself, so it is kept.
const aclTensorList* BothInputs(const Call& c) {
  static std::map<const aclTensor*, const aclTensorList*> made;
  const aclTensorList*& list = made[c.t[0]];
  if (list == nullptr) list = aclCreateTensorList(c.t, 2);
  return list;
}

const aclIntArray* Two(const int64_t* numbers) { return Integers({numbers[0], numbers[1]}); }
const aclIntArray* Twice(int64_t number) { return Integers({number, number}); }

const Operators kMovement = {
    OPERATOR(Cast, c.t[0], static_cast<aclDataType>(c.n[0]), c.t[1]),
    OPERATOR(InplaceCopy, c.t[1], c.t[0]),
    OPERATOR(InplaceFillScalar, c.t[0], Scalar(3)),
    OPERATOR(InplaceZero, c.t[0]),
    OPERATOR(Arange, Scalar(0), Scalar(static_cast<float>(c.count)), Scalar(1), c.t[0]),
    OPERATOR(IndexSelect, c.t[0], c.dim, c.t[1], c.t[2]),
    OPERATOR(InplaceIndexCopy, c.t[2], c.dim, c.t[1], c.t[0]),
    OPERATOR(Repeat, c.t[0], Two(c.n), c.t[1]),
    OPERATOR(RepeatInterleaveIntWithDim, c.t[0], c.n[0], c.dim, c.n[1], c.t[1]),
    OPERATOR(Tril, c.t[0], 0, c.t[1]),
    OPERATOR(Cat, BothInputs(c), c.dim, c.t[2]),
    OPERATOR(Roll, c.t[0], Two(c.n), Integers({0, 1}), c.t[1]),
    OPERATOR(ConstantPadNd, c.t[0], Two(c.n), Scalar(0), c.t[1]),
    OPERATOR(ReflectionPad1d, c.t[0], Two(c.n), c.t[1]),
    OPERATOR(UpsampleNearest2d, c.t[0], Two(c.n), c.t[1]),
    OPERATOR(Im2col, c.t[0], Twice(3), Twice(1), Twice(1), Twice(c.n[0]), c.t[1]),
};

}  // namespace
