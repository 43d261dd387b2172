#include <cstdint>

#include "collectives/input_error.hpp"
#include "fuzz/target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tutti::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const tutti::InputError& error) {
    tutti::fuzz::require(*error.what() != '\0', "a refusal says why");
  }
  return 0;
}
