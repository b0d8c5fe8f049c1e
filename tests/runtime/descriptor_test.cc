#include <array>

#include "fixture.h"

namespace foothill::test {
namespace {

using DescriptorTest = RuntimeTest;
using Sizes = std::vector<int64_t>;

Sizes ShapeOf(const aclTensor* tensor) {
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  EXPECT_OK(aclGetViewShape(tensor, &sizes, &rank));
  Sizes shape(sizes, sizes + rank);
  delete[] sizes;
  return shape;
}

TEST_F(DescriptorTest, TensorsKeepTheirOwnShapeOfAnyRank) {
  for (const Sizes& shape : {Sizes{}, Sizes{2, 0, 3}, Sizes(9, 1)}) {
    const Tensor tensor = NewTensor(Sizes(shape), nullptr);
    EXPECT_EQ(ShapeOf(tensor.get()), shape);
  }
}

TEST_F(DescriptorTest, BadTensors) {
  Draws({"handle"});
  int64_t size = 1;
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  EXPECT_NULL(aclCreateTensor(nullptr, 1, ACL_FLOAT, &size, 0, ACL_FORMAT_ND, &size, 1, nullptr),
              "viewDims is null");
  EXPECT_NULL(aclCreateTensor(&size, -1, ACL_FLOAT, &size, 0, ACL_FORMAT_ND, &size, 1, nullptr),
              "viewDimsNum is 18446744073709551615", "at most");
  const aclTensor* stale = Destroyed(NewTensor({1}, nullptr));
  EXPECT_REFUSED(aclDestroyTensor(stale), 107000, "tensor is 0x", "already destroyed");
  EXPECT_REFUSED(aclGetViewShape(stale, &sizes, &rank), 107000, "already destroyed");
  EXPECT_REFUSED(aclGetViewShape(nullptr, &sizes, &rank), 161001, "tensor is null");
  EXPECT_REFUSED(aclGetViewShape(stale, nullptr, &rank), 161001, "viewDims is null");
  EXPECT_OK(aclDestroyTensor(nullptr));
}

TEST_F(DescriptorTest, ScalarsNeedATypeWithASize) {
  Draws({"handle"});
  uint8_t value = 1;
  EXPECT_NULL(aclCreateScalar(nullptr, ACL_FLOAT), "value is null");
  EXPECT_NULL(aclCreateScalar(&value, ACL_STRING), "dataType is STRING");
  EXPECT_NULL(aclCreateScalar(&value, aclDataType{99}), "dataType is 99");
  aclScalar* scalar = aclCreateScalar(&value, ACL_UINT8);
  EXPECT_REFUSED(aclDestroyTensor(reinterpret_cast<aclTensor*>(scalar)), 107000, "is an aclScalar");
  EXPECT_OK(aclDestroyScalar(scalar));
  EXPECT_REFUSED(aclDestroyScalar(scalar), 107000, "already destroyed");
}

template <class Array, class Element>
void CheckArrays(Array* (*create)(const Element*, uint64_t), aclnnStatus (*destroy)(const Array*)) {
  const std::array<Element, 2> values{};
  for (const Array* array : {create(values.data(), 2), create(nullptr, 0)}) {
    ASSERT_NE(array, nullptr);
    EXPECT_OK(destroy(array));
    EXPECT_EQ(destroy(array), 107000);
  }
  EXPECT_EQ(create(nullptr, 1), nullptr);
  EXPECT_EQ(create(values.data(), UINT64_MAX), nullptr);
  EXPECT_OK(destroy(nullptr));
}

TEST_F(DescriptorTest, ArraysAndLists) {
  Draws({"handle"});
  CheckArrays(aclCreateIntArray, aclDestroyIntArray);
  CheckArrays(aclCreateFloatArray, aclDestroyFloatArray);
  CheckArrays(aclCreateBoolArray, aclDestroyBoolArray);
  CheckArrays(aclCreateTensorList, aclDestroyTensorList);
  CheckArrays(aclCreateScalarList, aclDestroyScalarList);
}

TEST_F(DescriptorTest, ATensorListDestroysItsMembers) {
  Draws({"handle"});
  const aclTensor* twice = NewTensor({1}, nullptr).release();
  const aclTensor* early = NewTensor({2}, nullptr).release();
  const std::array members = {twice, early, twice};
  const aclTensorList* list = aclCreateTensorList(members.data(), 3);
  EXPECT_OK(aclDestroyTensor(early));
  EXPECT_NULL(aclCreateTensorList(members.data(), 3), "value[1] is 0x", "already destroyed");
  EXPECT_EQ(ShapeOf(twice), Sizes{1});
  EXPECT_OK(aclDestroyTensorList(list));
  EXPECT_REFUSED(aclDestroyTensor(twice), 107000, "already destroyed");
}

TEST_F(DescriptorTest, AScalarListDestroysItsMembers) {
  Draws({"handle"});
  float value = 1;
  const aclScalar* member = aclCreateScalar(&value, ACL_FLOAT);
  EXPECT_OK(aclDestroyScalarList(aclCreateScalarList(&member, 1)));
  EXPECT_REFUSED(aclDestroyScalar(member), 107000, "already destroyed");
}

TEST_F(DescriptorTest, DataBuffers) {
  Draws({"handle"});
  std::array<int, 2> data{};
  aclDataBuffer* buffer = aclCreateDataBuffer(data.data(), 8);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), data.data());
  EXPECT_EQ(aclGetDataBufferSize(buffer), 8);
  EXPECT_OK(aclUpdateDataBuffer(buffer, &data[1], (size_t{1} << 40) + 8));
  EXPECT_EQ(aclGetDataBufferAddr(buffer), &data[1]);
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), (size_t{1} << 40) + 8);
  EXPECT_EQ(aclGetDataBufferSize(buffer), 0);
  EXPECT_TRUE(Explained("aclGetDataBufferSize", {"32 bits"}));
  EXPECT_OK(aclDestroyDataBuffer(buffer));

  EXPECT_REFUSED(aclUpdateDataBuffer(buffer, nullptr, 0), 107000, "already destroyed");
  EXPECT_NULL(aclGetDataBufferAddr(nullptr), "dataBuffer is null");
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 0);
  EXPECT_OK(aclDestroyDataBuffer(nullptr));
}

}  // namespace
}  // namespace foothill::test
