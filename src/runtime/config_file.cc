#include "runtime/config_file.h"

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <system_error>

#include "base/environment.h"

namespace foothill {
namespace {

constexpr size_t kLargestConfigFile = size_t{1} << 20;
// The parser's message quotes a token of any length.
constexpr size_t kLongestFault = 300;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Reads events rather than a document, whose destructor allocates and would abort if that failed.
class DeviceFinder final : public nlohmann::json::json_sax_t {
 public:
  const std::optional<std::string>& device() const { return device_; }
  const std::string& fault() const { return fault_; }

  bool null() override { return Value("null"); }
  bool boolean(bool value) override { return Value(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return Value(std::to_string(value)); }
  bool number_unsigned(uint64_t value) override { return Value(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return Value(text); }
  bool string(std::string& text) override { return Value(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open("{...}"); }
  bool start_array(size_t /*size*/) override { return Open("[...]"); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    if (depth_ <= keys_.size()) keys_[depth_ - 1] = name;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    fault_ = std::string_view(error.what()).substr(0, kLongestFault);
    return false;
  }

 private:
  bool Value(std::string_view text) {
    if (depth_ == 2 && keys_[0] == "defaultDevice" && keys_[1] == "default_device") {
      device_ = text;
    }
    return true;
  }

  bool Open(std::string_view text) {
    Value(text);
    if (++depth_ <= keys_.size()) keys_[depth_ - 1].clear();
    return true;
  }

  bool Close() {
    --depth_;
    return true;
  }

  size_t depth_ = 0;
  std::array<std::string, 2> keys_;  // of the two outermost levels
  std::optional<std::string> device_;
  std::string fault_;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

Status ReadConfigFile(const char* path, std::optional<int>* default_device) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path, "re"));
  std::string text(kLargestConfigFile + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    return Error(ACL_ERROR_INVALID_FILE, "configPath is \"", path, "\" (",
                 std::generic_category().message(errno), "); expected a readable file");
  }
  if (text.size() > kLargestConfigFile) {
    return Error(ACL_ERROR_PARSE_FILE, "configPath is \"", path,
                 "\" (too large); expected a JSON file of at most 1 MiB");
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (Trim(text).empty()) return {};

  DeviceFinder finder;
  if (!nlohmann::json::sax_parse(text, &finder)) {
    return Error(ACL_ERROR_PARSE_FILE, "configPath is \"", path, "\" (", finder.fault(),
                 "); expected a JSON file in UTF-8");
  }
  const std::optional<std::string>& device = finder.device();
  if (!device) return {};
  *default_device = ParseInteger(Trim(*device));
  if (*default_device) return {};
  return Error(ACL_ERROR_FILE_ATTR_INVALID, "default_device is \"", *device, "\" in \"", path,
               "\"; expected a device id");
}

}  // namespace foothill
