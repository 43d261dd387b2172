#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tutti::devices {

// Mapped memory that has no name in any file system, so it goes when its last user does, however
// that ends. Only its owner's processes can open it. Everything throws std::runtime_error.
class SharedFile {
 public:
  // Of zeros; pages take memory only once touched.
  static SharedFile create(size_t bytes);
  // From the address() of a file that is still open, on this host.
  static SharedFile open(std::string_view address);

  SharedFile(SharedFile&& other) noexcept;
  SharedFile& operator=(SharedFile&&) = delete;
  ~SharedFile();

  std::string address() const;
  std::span<std::byte> bytes() const { return bytes_; }

  // Roles tell who is alive. They are file locks, which the kernel drops when a process ends.
  void take_role(uint32_t role) const;
  // The same, but a forked child keeps it.
  void take_inheritable_role(uint32_t role) const;
  bool is_taken_by_another(uint32_t role) const;
  void wait_until_vacant(uint32_t role) const;

 private:
  SharedFile(int descriptor, std::string name);
  void map(size_t bytes);

  int descriptor_;
  std::string name_;
  std::span<std::byte> bytes_;
};

}  // namespace tutti::devices
