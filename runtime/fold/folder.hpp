// A reduction's operation, ready to apply.
#pragma once

#include <cstddef>
#include <optional>

#include "hls/interface/reduction.hpp"

namespace tutti::host {

struct Folder {
  // result = left (op) right, over whole elements. Nothing needs alignment, and `result` is one of
  // the operands or overlaps neither.
  using Kernel = void (*)(const void* context, const std::byte* left, const std::byte* right,
                          std::byte* result, size_t bytes);

  struct OnCard {
    hls::ElementType type;
    hls::Operation operation;
  };

  void operator()(const std::byte* left, const std::byte* right, std::byte* result,
                  size_t bytes) const {
    kernel(context, left, right, result, bytes);
  }

  Kernel kernel = nullptr;
  const void* context = nullptr;
  size_t element_bytes = 1;
  bool commutes = true;
  // The program's own function, which only the thread that made the call may run.
  bool is_users = false;
  std::optional<OnCard> on_card = std::nullopt;
};

// Gives the bits of fold(). hls::can_fold() must hold.
Folder folder_for(hls::ElementType type, hls::Operation operation);

}  // namespace tutti::host
