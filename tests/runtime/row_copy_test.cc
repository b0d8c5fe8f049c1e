// aclrtMemcpy2d and aclrtMemcpy2dAsync.
#include <algorithm>

#include "fixture.h"

namespace foothill::test {
namespace {

struct Rows {
  size_t to_pitch;
  size_t from_pitch;
  size_t width;
  size_t height;
};

// What `to` holds after the copy.
Bytes AfterCopy(Bytes to, const uint8_t* from, const Rows& rows, size_t offset = 0) {
  for (size_t row = 0; row < rows.height; ++row) {
    std::copy_n(from + row * rows.from_pitch, rows.width, &to[offset + row * rows.to_pitch]);
  }
  return to;
}

Bytes Counting(size_t count) {
  Bytes bytes(count);
  for (size_t i = 0; i < count; ++i) bytes[i] = 1 + i % 251;
  return bytes;
}

class RowCopyTest : public RuntimeTest {
 protected:
  void Copy(bool blocking, void* to, const void* from, const Rows& rows, aclrtMemcpyKind kind) {
    const auto [to_pitch, from_pitch, width, height] = rows;
    EXPECT_OK(blocking ? aclrtMemcpy2d(to, to_pitch, from, from_pitch, width, height, kind)
                       : aclrtMemcpy2dAsync(to, to_pitch, from, from_pitch, width, height, kind,
                                            stream_));
    Finish(stream_);
  }
};

TEST_F(RowCopyTest, EveryDirectionTouchesExactlyItsRows) {
  for (const Rows& rows : {Rows{7, 5, 3, 4}, Rows{2, 3, 1, 9}, Rows{4, 4, 4, 3}, Rows{9, 8, 5, 1},
                           Rows{1100, 1001, 1000, 300}}) {
    const size_t size = std::max(rows.to_pitch, rows.from_pitch) * rows.height;
    const Bytes source = Counting(size);
    const Bytes expected = AfterCopy(Bytes(size), source.data(), rows);
    for (const bool blocking : {true, false}) {
      const Buffer whole(size);
      const Buffer uploaded(size);
      const Buffer copied(size);
      Bytes downloaded(size);
      Bytes moved(size);
      EXPECT_OK(aclrtMemcpy(whole.get(), size, source.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
      Copy(blocking, uploaded.get(), source.data(), rows, ACL_MEMCPY_HOST_TO_DEVICE);
      Copy(blocking, copied.get(), whole.get(), rows, ACL_MEMCPY_DEVICE_TO_DEVICE);
      Copy(blocking, downloaded.data(), whole.get(), rows, ACL_MEMCPY_DEVICE_TO_HOST);
      Copy(blocking, moved.data(), source.data(), rows, ACL_MEMCPY_HOST_TO_HOST);
      for (const Bytes& found : {uploaded.Read(), copied.Read(), downloaded, moved}) {
        EXPECT_TRUE(found == expected) << rows.width << " x " << rows.height << ", " << blocking;
      }
    }
  }
}

TEST_F(RowCopyTest, OverlappingRowsAreAllReadFirst) {
  const Rows rows{8, 6, 5, 4};
  const Bytes source = Counting(40);
  for (const bool blocking : {true, false}) {
    const Buffer buffer(40);
    Bytes host = source;
    EXPECT_OK(aclrtMemcpy(buffer.get(), 40, source.data(), 40, ACL_MEMCPY_HOST_TO_DEVICE));
    Copy(blocking, buffer.at(3), buffer.get(), rows, ACL_MEMCPY_DEVICE_TO_DEVICE);
    Copy(blocking, &host[3], host.data(), rows, ACL_MEMCPY_HOST_TO_HOST);
    EXPECT_EQ(buffer.Read(), AfterCopy(source, source.data(), rows, 3));
    EXPECT_EQ(host, buffer.Read());
  }
}

TEST_F(RowCopyTest, AnOrdinarySourceIsReadDuringTheCall) {
  const Buffer buffer(6);
  Bytes source = Counting(8);
  Hold hold(stream_);
  EXPECT_OK(aclrtMemcpy2dAsync(buffer.get(), 3, source.data(), 4, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE,
                               stream_));
  std::fill(source.begin(), source.end(), 9);
  hold.Release();
  Finish(stream_);
  EXPECT_EQ(buffer.Read(), (Bytes{1, 2, 0, 5, 6, 0}));
}

TEST_F(RowCopyTest, BadCopiesWriteNothing) {
  Draws({"out-of-bounds"});
  constexpr aclrtMemcpyKind kKind = ACL_MEMCPY_HOST_TO_DEVICE;
  const Buffer buffer(64);
  const Bytes host(256, 1);
  void* to = buffer.get();
  const uint8_t* from = host.data();
  EXPECT_REFUSED(aclrtMemcpy2d(to, 3, from, 4, 4, 2, kKind), 100000, "dpitch, which is 3");
  EXPECT_REFUSED(aclrtMemcpy2d(to, 4, from, 0, 4, 2, kKind), 100000, "spitch, which is 0");
  EXPECT_REFUSED(aclrtMemcpy2d(to, 8, from, 4, 4, SIZE_MAX / 8, kKind), 100000, "2^63");
  EXPECT_REFUSED(aclrtMemcpy2d(nullptr, 8, from, 4, 4, 2, kKind), 100000, "dst is null");
  EXPECT_REFUSED(aclrtMemcpy2d(to, 8, from, 4, 4, 2, aclrtMemcpyKind{5}), 100000, "kind is 5");
  EXPECT_REFUSED(aclrtMemcpy2dAsync(to, 32, from, 4, 4, 4, kKind, stream_), 100000, "rows is 100",
                 "at most 96");
  EXPECT_OK(aclrtMemcpy2d(nullptr, 0, nullptr, 0, 0, 5, kKind));
  EXPECT_OK(aclrtMemcpy2dAsync(to, 8, from, 4, 4, 0, kKind, stream_));
  EXPECT_TRUE(buffer.Holds(0));
}

}  // namespace
}  // namespace foothill::test
