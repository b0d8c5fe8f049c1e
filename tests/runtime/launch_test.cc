// What lies between a planner and the stream: lists, scalars, plans of several steps whose operands
// overlap, and failures that only the data reveals.

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_select.h"
#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_masked_select.h"
#include "aclnnop/aclnn_roll.h"
#include "fixture.h"
#include "foothill/catalog.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

using List = std::unique_ptr<aclTensorList, aclnnStatus (*)(const aclTensorList*)>;
using Integers = std::unique_ptr<aclIntArray, aclnnStatus (*)(const aclIntArray*)>;
using Scalar = std::unique_ptr<aclScalar, aclnnStatus (*)(const aclScalar*)>;

Tensor NewLine(aclDataType dtype, int64_t length, void* data) {
  return {aclCreateTensor(&length, 1, dtype, nullptr, 0, ACL_FORMAT_ND, &length, 1, data),
          aclDestroyTensor};
}

List NewList(const std::vector<aclTensor*>& items) {
  return {aclCreateTensorList(items.data(), items.size()), aclDestroyTensorList};
}

Integers NewIntegers(int64_t value) { return {aclCreateIntArray(&value, 1), aclDestroyIntArray}; }

Buffer IndexBuffer(std::initializer_list<int32_t> indices) {
  Floats bits;
  for (const int32_t index : indices) bits.push_back(std::bit_cast<float>(index));
  return Buffer(bits);
}

class LaunchTest : public RuntimeTest {
 protected:
  // Elements [first, first + length) of `data_`.
  Tensor Part(int64_t first, int64_t length) const {
    return NewTensor({length}, data_.at(first * sizeof(float)));
  }

  aclnnStatus PlanCat(const List& list, const Tensor& out) {
    return aclnnCatGetWorkspaceSize(list.get(), 0, out.get(), &size_, &executor_);
  }

  // out = data_[index]
  void Select(const Buffer& index, const Tensor& out, aclrtStream stream) {
    const Tensor indices = NewLine(ACL_INT32, index.size() / 4, index.get());
    ASSERT_OK(aclnnIndexSelectGetWorkspaceSize(Part(0, 6).get(), 0, indices.get(), out.get(),
                                               &size_, &executor_));
    ASSERT_OK(aclnnIndexSelect(nullptr, 0, executor_, stream));
  }

  // The element of type T that a scalar with these bits fills a tensor with.
  template <class T>
  T Filled(aclDataType target, aclDataType dtype, uint64_t bits) {
    const Buffer element(sizeof(T));
    Scalar scalar(aclCreateScalar(&bits, dtype), aclDestroyScalar);
    bits = 0;
    EXPECT_OK(aclnnInplaceFillScalarGetWorkspaceSize(NewLine(target, 1, element.get()).get(),
                                                     scalar.get(), &size_, &executor_));
    scalar.reset();
    EXPECT_OK(aclnnInplaceFillScalar(nullptr, 0, executor_, stream_));
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    T value;
    std::memcpy(&value, element.Read().data(), sizeof(T));
    return value;
  }

  const Floats start_ = {0, 1, 2, 3, 4, 5};
  const Buffer data_{start_};
  const Buffer result_{Floats(3, 9)};
  uint64_t size_ = 0;
  aclOpExecutor* executor_ = nullptr;
};

using IndexTest = LaunchTest;

// Staging the transposed output lets more lines lie side by side than phase one has planned for.
TEST_F(LaunchTest, AStagedOutputDoesNotOutgrowTheScratchOfItsStep) {
  constexpr int64_t kLength = 20000;
  Floats numbers(kLength * 5 * 4);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const Buffer data(numbers);
  const Buffer positions(20 * sizeof(int64_t));
  const Tensor self = NewTensor({kLength, 5, 4}, data.get());
  const Tensor values = NewView(data.get(), {5, 4}, {1, 5});
  const Tensor indices = NewView(positions.get(), {5, 4}, {4, 1}, 0, ACL_INT64);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnKthvalueGetWorkspaceSize(self.get(), 7, 0, false, values.get(), indices.get(),
                                          &size, &executor));
  ASSERT_OK(aclnnKthvalue(nullptr, size, executor, stream_));
  Finish(stream_);
  const Floats found = data.ReadFloats();
  for (int i = 0; i < 20; ++i) EXPECT_EQ(found[i / 4 + i % 4 * 5], 6 * 20 + i);
}

TEST_F(LaunchTest, ABackEndRefusesInPhaseOneWhatTheCatalogDoesNotListForIt) {
  const Buffer index = IndexBuffer({1, 2, 3});
  const aclnnStatus code = aclnnIndexSelectGetWorkspaceSize(
      Part(0, 6).get(), 0, NewLine(ACL_INT32, 3, index.get()).get(), NewTensor(result_).get(),
      &size_, &executor_);
  const char* name = "";
  const char* dtypes = nullptr;
  const char* backends = nullptr;
  for (size_t i = 0; name != std::string("aclnnIndexSelect"); ++i) {
    ASSERT_OK(foothillGetOperator(i, &name, &dtypes, &backends));
  }
  const bool listed = std::strstr(backends, foothillGetBackendName()) != nullptr;
  EXPECT_EQ(code, listed ? ACL_SUCCESS : ACL_ERROR_API_NOT_SUPPORT);
  if (code == ACL_SUCCESS) aclDestroyAclOpExecutor(executor_);
}

TEST_F(LaunchTest, ALaterStepReadsWhatAnEarlierOneOverwrote) {
  ASSERT_OK(PlanCat(NewList({Part(4, 2).release(), Part(0, 2).release()}), Part(0, 4)));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  Finish(stream_);
  EXPECT_EQ(data_.ReadFloats(), (Floats{4, 5, 0, 1, 4, 5}));
}

TEST_F(LaunchTest, EachStepOverlapsItsOwnInputToo) {
  ASSERT_OK(PlanCat(NewList({Part(0, 3).release(), Part(3, 2).release()}), Part(1, 5)));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  Finish(stream_);
  EXPECT_EQ(data_.ReadFloats(), (Floats{0, 0, 1, 2, 3, 4}));
}

TEST_F(LaunchTest, EachQueuedLaunchHasTemporariesOfItsOwnAndReturnsThem) {
  const Tensor all = Part(0, 6);
  ASSERT_OK(aclnnRollGetWorkspaceSize(all.get(), NewIntegers(1).get(), NewIntegers(0).get(),
                                      all.get(), &size_, &executor_));
  EXPECT_EQ(size_, 0);
  EXPECT_OK(aclSetAclOpExecutorRepeatable(executor_));
  const size_t free = FreeBytes();
  Hold hold(stream_);
  for (int i = 0; i < 4; ++i) EXPECT_OK(aclnnRoll(nullptr, 0, executor_, stream_));
  EXPECT_OK(aclDestroyAclOpExecutor(executor_));
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(data_.ReadFloats(), (Floats{2, 3, 4, 5, 0, 1}));
  EXPECT_EQ(FreeBytes(), free);
}

TEST_F(LaunchTest, AShapeThatDependsOnTheDataIsKnownWhenPhaseTwoReturns) {
  const Buffer flags(6);
  const Buffer result(24);
  EXPECT_OK(aclrtMemset(flags.at(3), 2, 1, 2));
  const Tensor out = NewTensor(result);
  ASSERT_OK(aclnnMaskedSelectGetWorkspaceSize(Part(0, 6).get(),
                                              NewView(flags.get(), {6}, {1}, 0, ACL_BOOL).get(),
                                              out.get(), &size_, &executor_));
  Capture(stream_, [&] {
    EXPECT_REFUSED(aclnnMaskedSelect(nullptr, 0, executor_, stream_), 107000, "being captured");
  });
  const Buffer large(kLarge);
  large.Fill(1, stream_);
  EXPECT_OK(aclnnMaskedSelect(nullptr, 0, executor_, stream_));
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  ASSERT_OK(aclGetViewShape(out.get(), &sizes, &rank));
  EXPECT_EQ(std::vector(sizes, sizes + rank), std::vector<int64_t>{2});
  delete[] sizes;
  EXPECT_EQ(result.ReadFloats(), (Floats{3, 4, 0, 0, 0, 0}));
}

// The table takes most of the pool, untouched, so a copy of it would be refused.
TEST_F(IndexTest, AScatterFromItsOwnTableMovesOnlyItsSlices) {
  const auto length = static_cast<int64_t>(FreeBytes() / 6);
  void* table = nullptr;
  ASSERT_OK(aclrtMalloc(&table, 4 * length, ACL_MEM_MALLOC_HUGE_FIRST));
  const Owned owner(table, aclrtFree);
  EXPECT_OK(aclrtMemcpy(table, 24, data_.get(), 24, ACL_MEMCPY_DEVICE_TO_DEVICE));
  const Buffer index = IndexBuffer({2, 3, 4});
  ASSERT_OK(aclnnInplaceIndexCopyGetWorkspaceSize(
      NewTensor({length}, table).get(), 0, NewLine(ACL_INT32, 3, index.get()).get(),
      NewView(table, {3}, {1}, 1).get(), &size_, &executor_));
  EXPECT_OK(aclnnInplaceIndexCopy(nullptr, 0, executor_, stream_));
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_OK(aclrtMemcpy(data_.get(), 24, table, 24, ACL_MEMCPY_DEVICE_TO_DEVICE));
  EXPECT_EQ(data_.ReadFloats(), (Floats{0, 1, 1, 2, 3, 5}));
}

TEST_F(LaunchTest, AListMayBeLong) {
  Floats values(1000);
  std::iota(values.begin(), values.end(), 0.0F);
  const Buffer buffer(values);
  std::vector<aclTensor*> items;
  for (size_t i = values.size(); i-- > 0;)
    items.push_back(NewTensor({1}, buffer.at(4 * i)).release());
  ASSERT_OK(PlanCat(NewList(items), NewTensor(buffer)));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(buffer.ReadFloats(), Floats(values.rbegin(), values.rend()));
}

TEST_F(LaunchTest, ABadListIsRefused) {
  Draws({"handle"});
  const Tensor out = NewTensor(result_);
  const auto refused = [&](const aclTensorList* list, aclError code, const char* text) {
    EXPECT_REFUSED(aclnnCatGetWorkspaceSize(list, 0, out.get(), &size_, &executor_), code, text);
  };
  refused(nullptr, 161001, "tensors is null");
  refused(NewList({}).get(), 161002, "tensors is empty");
  refused(NewList({Part(0, 3).release(), nullptr}).get(), 161001, "tensors[1] is null");
  refused(Destroyed(NewList({Part(0, 3).release()})), 107000, "already destroyed");
  Tensor item = Part(0, 3);
  const List list = NewList({item.get()});
  item.reset();
  refused(list.get(), 107000, "already destroyed");
}

TEST_F(LaunchTest, RebindingAListDecidesOverlapAnew) {
  const List list = NewList({Part(4, 1).release(), NewTensor({2}, nullptr).release()});
  const Tensor out = NewTensor(result_);
  ASSERT_OK(PlanCat(list, out));
  EXPECT_OK(aclSetAclOpExecutorRepeatable(executor_));
  EXPECT_REFUSED(aclnnCat(nullptr, 0, executor_, stream_), 161001, "tensors[1] has a null data");
  Hold hold(stream_);
  EXPECT_OK(aclSetDynamicTensorAddr(executor_, 0, 1, list.get(), data_.get()));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  EXPECT_OK(aclSetOutputTensorAddr(executor_, 0, out.get(), data_.get()));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  EXPECT_OK(aclDestroyAclOpExecutor(executor_));
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(result_.ReadFloats(), (Floats{4, 0, 1}));
  EXPECT_EQ(data_.ReadFloats(), (Floats{4, 0, 1, 3, 4, 5}));
}

TEST_F(LaunchTest, TheRelativeIndexChoosesAmongTheUsesOfOneTensorInAList) {
  Draws({"handle"});
  aclTensor* item = Part(1, 1).release();
  const List list = NewList({item, item, item});
  ASSERT_OK(PlanCat(list, NewTensor(result_)));
  EXPECT_OK(aclSetDynamicTensorAddr(executor_, 0, 2, list.get(), data_.at(20)));
  EXPECT_OK(aclnnCat(nullptr, 0, executor_, stream_));
  Finish(stream_);
  EXPECT_EQ(result_.ReadFloats(), (Floats{1, 1, 5}));
}

TEST_F(LaunchTest, AnIntegerScalarNeverPassesThroughFloatingPoint) {
  constexpr uint64_t kBits = 0x8000'0001'8001'8081;
  const std::pair<aclDataType, int64_t> cases[] = {{ACL_INT8, -0x7F},
                                                   {ACL_UINT8, 0x81},
                                                   {ACL_INT16, -0x7F7F},
                                                   {ACL_UINT16, 0x8081},
                                                   {ACL_INT32, -0x7FFE'7F7F},
                                                   {ACL_UINT32, 0x8001'8081},
                                                   {ACL_INT64, INT64_MIN + 0x1'8001'8081},
                                                   {ACL_BOOL, 1}};
  for (const auto& [dtype, value] : cases)
    EXPECT_EQ(Filled<int64_t>(ACL_INT64, dtype, kBits), value);
  EXPECT_EQ(Filled<int64_t>(ACL_INT64, ACL_UINT64, INT64_MAX), INT64_MAX);
  EXPECT_EQ(Filled<int64_t>(ACL_INT64, ACL_BOOL, 0x100), 0);
}

TEST_F(LaunchTest, AnyOtherScalarIsReadAsADouble) {
  const std::tuple<aclDataType, uint64_t, double> cases[] = {
      {ACL_FLOAT, std::bit_cast<uint32_t>(0.1F), 0.1F},
      {ACL_DOUBLE, std::bit_cast<uint64_t>(0.1), 0.1},
      {ACL_BF16, 0xC049, -3.140625},
      {ACL_FLOAT16, 0x3555, 0x1.554p-2},
      {ACL_FLOAT16, 0x8001, -0x1p-24},
      {ACL_FLOAT16, 0x0400, 0x1p-14},
      {ACL_FLOAT16, 0x7BFF, 65504},
      {ACL_FLOAT16, 0xFC00, -HUGE_VAL},
      {ACL_UINT64, UINT64_MAX, 0x1p64}};
  for (const auto& [dtype, bits, value] : cases)
    EXPECT_EQ(Filled<double>(ACL_DOUBLE, dtype, bits), value);
  EXPECT_TRUE(std::isnan(Filled<double>(ACL_DOUBLE, ACL_FLOAT16, 0x7C01)));
  EXPECT_TRUE(std::signbit(Filled<double>(ACL_DOUBLE, ACL_FLOAT16, 0x8000)));
}

TEST_F(LaunchTest, ADestroyedScalarOrArrayIsRefused) {
  Draws({"handle"});
  float value = 1;
  const Tensor all = Part(0, 6);
  const aclScalar* scalar = Destroyed(Scalar(aclCreateScalar(&value, ACL_FLOAT), aclDestroyScalar));
  EXPECT_REFUSED(aclnnInplaceFillScalarGetWorkspaceSize(all.get(), scalar, &size_, &executor_),
                 107000, "value is 0x", "already destroyed");
  EXPECT_REFUSED(aclnnRollGetWorkspaceSize(all.get(), Destroyed(NewIntegers(1)),
                                           NewIntegers(0).get(), all.get(), &size_, &executor_),
                 107000, "shifts is 0x", "already destroyed");
}

TEST_F(IndexTest, TheFirstBadIndexIsReportedOnceAndLaterWorkRuns) {
  const Buffer first = IndexBuffer({1, 6, 7});
  const Buffer second = IndexBuffer({1, -1, 2});
  const Buffer good = IndexBuffer({5, 0, 5});
  for (const bool stalled : {false, true}) {
    const Buffer later(Floats(3, 9));
    Hold hold(stream_);
    if (!stalled) hold.Release();
    Select(first, NewTensor(result_), stream_);
    Select(second, NewTensor(result_), stream_);
    Select(good, NewTensor(later), stream_);
    hold.Release();
    EXPECT_REFUSED(aclrtSynchronizeStream(stream_), ACL_ERROR_RT_AICORE_EXCEPTION,
                   "aclnnIndexSelect failed", "index holds 6", "0..5");
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    EXPECT_EQ(result_.ReadFloats(), Floats(3, 9));
    EXPECT_EQ(later.ReadFloats(), (Floats{5, 0, 5}));
  }
}

TEST_F(IndexTest, ABadIndexStopsTheLaterStepsOfItsLaunch) {
  const Buffer index = IndexBuffer({1, 2, 6});
  Select(index, Part(2, 3), stream_);
  EXPECT_EQ(aclrtSynchronizeStream(stream_), ACL_ERROR_RT_AICORE_EXCEPTION);
  EXPECT_EQ(data_.ReadFloats(), start_);
}

TEST_F(IndexTest, ABadIndexIsReportedByAWaitForAnEvent) {
  const Buffer index = IndexBuffer({1, 2, 6});
  aclrtEvent event = nullptr;
  ASSERT_OK(aclrtCreateEvent(&event));
  Select(index, NewTensor(result_), stream_);
  EXPECT_OK(aclrtRecordEvent(event, stream_));
  EXPECT_REFUSED(aclrtSynchronizeEvent(event), ACL_ERROR_RT_AICORE_EXCEPTION, "index holds 6");
  EXPECT_OK(aclrtDestroyEvent(event));
}

TEST_F(IndexTest, ABadIndexOnTheWorkerWritesNothing) {
  const Buffer index(kLarge);
  const Buffer source(kLarge);
  EXPECT_OK(aclrtMemset(index.at(kLarge - 4), 4, 0xFF, 4));
  ASSERT_OK(aclnnInplaceIndexCopyGetWorkspaceSize(NewTensor(result_).get(), 0,
                                                  NewLine(ACL_INT32, kLarge / 4, index.get()).get(),
                                                  NewTensor(source).get(), &size_, &executor_));
  EXPECT_OK(aclnnInplaceIndexCopy(nullptr, 0, executor_, stream_));
  EXPECT_REFUSED(aclrtSynchronizeStream(stream_), ACL_ERROR_RT_AICORE_EXCEPTION,
                 "aclnnInplaceIndexCopy failed", "index holds -1", "0..2");
  EXPECT_EQ(result_.ReadFloats(), Floats(3, 9));
}

TEST_F(IndexTest, ABadIndexBelongsToItsStreamAndDevice) {
  const Owned other = NewStream();
  const Buffer index = IndexBuffer({0, 0, 99});
  Select(index, NewTensor(result_), other.get());
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_REFUSED(aclrtSynchronizeDevice(), ACL_ERROR_RT_AICORE_EXCEPTION, "index holds 99");
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_OK(aclrtSynchronizeStream(other.get()));
}

}  // namespace
}  // namespace foothill::test
