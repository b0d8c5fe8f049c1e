#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace foothill::test {

// A folder whose files stand for those of /proc and /sys.
class KernelFilesTest : public testing::Test {
 protected:
  ~KernelFilesTest() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  const std::filesystem::path root_ = testing::TempDir() + "kernel-" + std::to_string(getpid());
};

}  // namespace foothill::test
