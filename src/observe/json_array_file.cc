#include "observe/json_array_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/page.h"
#include "base/resource_limits.h"

namespace foothill::observe {
namespace {

constexpr std::string_view kClosing = "\n]\n";

off_t FilePageBytes() { return static_cast<off_t>(PageSize()); }

}  // namespace

JsonArrayFile::JsonArrayFile(int descriptor, std::string path)
    : descriptor_(descriptor), path_(std::move(path)) {
  fstat(descriptor_, &opened_);
}

JsonArrayFile::~JsonArrayFile() {
  if (IsStillOpen()) close(descriptor_);
}

bool JsonArrayFile::IsStillOpen() const {
  struct stat now = {};
  return fstat(descriptor_, &now) == 0 && now.st_dev == opened_.st_dev &&
         now.st_ino == opened_.st_ino;
}

void JsonArrayFile::Append(std::string_view element) {
  if (!IsStillOpen()) {
    throw std::system_error(EBADF, std::generic_category(), "the program has closed " + path_);
  }
  std::string text = end_ == 0 ? "[\n" : ",\n";
  text.append(element).append(kClosing);
  const off_t page = FilePageBytes();
  if (end_ == 0 && !CutAt(0)) Fail();
  if (end_ % page != 0 && end_ % page + std::ssize(text) > page) MoveBracketToNextPage();
  if (!Write(text, end_)) Fail();
  end_ += std::ssize(text) - std::ssize(kClosing);
}

// The bracket goes to the last byte of its page, and from there across the boundary in a single
// store, which no signal can split.
void JsonArrayFile::MoveBracketToNextPage() {
  const off_t page = FilePageBytes();
  const off_t boundary = (end_ / page + 1) * page;
  if (!Write(std::string(boundary - 1 - end_, ' ') + "] \n", end_)) Fail();
  constexpr std::string_view kMoved = " ]";
  void* pages = mmap(nullptr, 2 * page, PROT_WRITE, MAP_SHARED, descriptor_, boundary - page);
  if (pages != MAP_FAILED) {
    std::memcpy(static_cast<char*>(pages) + page - 1, kMoved.data(), kMoved.size());
    munmap(pages, 2 * page);
  } else if (!Write(kMoved, boundary - 1)) {  // some network file systems cannot map a file
    Fail();
  }
  end_ = boundary;
}

bool JsonArrayFile::Write(std::string_view text, off_t offset) const {
  if (offset + text.size() > FileSizeLimit()) {
    errno = EFBIG;
    return false;
  }
  while (!text.empty()) {
    const ssize_t written = pwrite(descriptor_, text.data(), text.size(), offset);
    if (written < 0) return false;
    text.remove_prefix(written);
    offset += written;
  }
  return true;
}

bool JsonArrayFile::CutAt(off_t size) const { return ftruncate(descriptor_, size) == 0; }

void JsonArrayFile::Fail() const {
  const int error = errno;
  // Undoes the part of the write that succeeded. These bytes exist, so it takes no new space.
  const std::string_view closing = end_ > 0 ? kClosing.substr(1) : "";
  if (Write(closing, end_)) CutAt(end_ + std::ssize(closing));
  throw std::system_error(error, std::generic_category(), path_);
}

}  // namespace foothill::observe
