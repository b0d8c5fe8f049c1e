#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <string>
#include <string_view>

namespace foothill::observe {

// A JSON array on disk, which is complete and valid however the process ends.
//
// Nothing is buffered. Each write ends with the closing bracket, and the next starts on top of it.
// A fatal signal can cut a write short, but only between two pages. So an element that does not fit
// into the rest of its page starts on the next, and only one longer than a page can be torn.
class JsonArrayFile {
 public:
  // Owns `descriptor`, which is open for reading and writing. The first element empties the file.
  JsonArrayFile(int descriptor, std::string path);
  JsonArrayFile(const JsonArrayFile&) = delete;
  JsonArrayFile& operator=(const JsonArrayFile&) = delete;
  ~JsonArrayFile();

  int descriptor() const { return descriptor_; }

  // Throws if the file cannot be written. It then holds the elements before this one.
  void Append(std::string_view element);

 private:
  // False once the program has closed the descriptor, whose number may then be another file's.
  bool IsStillOpen() const;
  void MoveBracketToNextPage();
  // These return false, with errno set, on failure.
  bool Write(std::string_view text, off_t offset) const;
  bool CutAt(off_t size) const;
  [[noreturn]] void Fail() const;

  const int descriptor_;
  const std::string path_;
  struct stat opened_ = {};
  off_t end_ = 0;  // where the next element goes
};

}  // namespace foothill::observe
