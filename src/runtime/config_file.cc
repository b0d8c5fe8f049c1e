#include "runtime/config_file.h"

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace foothill {
namespace {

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
    path_.back() = name;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    fault_ = error.what();
    return false;
  }

 private:
  bool Value(std::string_view text) {
    if (path_.size() == 2 && path_[0] == "defaultDevice" && path_[1] == "default_device") {
      device_ = text;
    }
    return true;
  }

  bool Open(std::string_view text) {
    Value(text);
    path_.emplace_back();
    return true;
  }

  bool Close() {
    path_.pop_back();
    return true;
  }

  std::vector<std::string> path_;
  std::optional<std::string> device_;
  std::string fault_;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

Status ReadConfigFile(const char* path, std::optional<int>* default_device) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path, "re"));
  const int first = file ? std::fgetc(file.get()) : EOF;
  if (!file || std::ferror(file.get()) != 0) {
    return Error(ACL_ERROR_INVALID_FILE, "configPath is \"", path, "\" (",
                 std::generic_category().message(errno), "); expected a readable file");
  }
  if (first == EOF) return {};
  std::ungetc(first, file.get());

  DeviceFinder finder;
  if (!nlohmann::json::sax_parse(file.get(), &finder)) {
    return Error(ACL_ERROR_PARSE_FILE, "configPath is \"", path, "\" (", finder.fault(),
                 "); expected a JSON file");
  }
  if (!finder.device()) return {};
  const std::string_view text = *finder.device();
  int id = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
  if (error != std::errc() || end != text.end()) {
    return Error(ACL_ERROR_FILE_ATTR_INVALID, "default_device is \"", text, "\" in \"", path,
                 "\"; expected a device id");
  }
  *default_device = id;
  return {};
}

}  // namespace foothill
