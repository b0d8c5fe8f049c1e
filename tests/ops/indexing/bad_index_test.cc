#include <set>
#include <string>

#include "harness/fixture.h"

namespace foothill::test {
namespace {

// Each operator's argument that holds indices.
Argument& IndicesOf(Case& c) {
  Argument* found = nullptr;
  for (Argument* tensor : c.Tensors()) {
    const std::string name = tensor->name;
    if (name != "index" && name != "indices" && name != "target") continue;
    if (tensor->count() > 0) found = tensor;
  }
  Assume(found != nullptr && found->dtype != ACL_UINT8);
  return *found;
}

class BadIndex : public OperatorTest {};

TEST_P(BadIndex, IsReportedWithItsNameAndValue) {
  const std::set<std::string> wrapping = {"aclnnIndex",      "aclnnIndexPutImpl",
                                          "aclnnIndexFill",  "aclnnTake",
                                          "aclnnInplacePut", "aclnnEmbeddingRenorm"};
  const bool wraps = wrapping.contains(GetParam());
  int tried = 0;
  for (const Shape& shape : {Shape{5}, {7, 9}, {3, 4, 5}, {70000, 2}}) {
    for (const int64_t bad : {int64_t{1} << 30, wraps ? -(int64_t{1} << 30) : -2}) {
      try {
        Case c = Any(shape, 0, {ACL_FLOAT});
        Argument& indices = IndicesOf(c);
        // The last element of the last slice is bad, and no layout hides it.
        indices.Dense().Reshape(indices.shape);
        const int64_t last = indices.count() - 1;
        indices.data = Formula("one bad", [=](Draw& d) {
          return d.slice * d.length + d.index == last ? static_cast<double>(bad) : 0;
        });
        c.fails_at_the_wait = true;
        Execute(c);
        const std::string place = indices.in_list ? "[" + std::to_string(indices.place) + "]" : "";
        const std::string expected = indices.name + place + " holds " + std::to_string(bad) +
                                     "; expected an index in the range " + (wraps ? "-" : "0..");
        const std::string message = RecentError();
        EXPECT_NE(message.find(expected), std::string::npos) << message;
        ++tried;
      } catch (const Declined&) {
        continue;
      }
    }
  }
  EXPECT_GE(tried, 4);
}

FOR_OPERATORS(Indexing, BadIndex, "aclnnEmbedding", "aclnnEmbeddingDenseBackward", "aclnnGather",
              "aclnnScatter", "aclnnScatterReduce", "aclnnScatterValue", "aclnnIndex",
              "aclnnIndexPutImpl", "aclnnIndexAdd", "aclnnIndexCopy", "aclnnIndexFill",
              "aclnnGatherV2", "aclnnTake", "aclnnInplacePut", "aclnnEmbeddingBag",
              "aclnnEmbeddingRenorm", "aclnnNLLLoss", "aclnnNLLLossBackward");

}  // namespace
}  // namespace foothill::test
