#include "runtime/fold/folder.hpp"

#include "runtime/fold/kernels.hpp"

namespace tutti::host {
namespace {

struct Best {
  [[gnu::noinline]] Best() : kernels(supported_instruction_sets().front().kernels) {
    for (uint32_t row = 0; row < hls::kElementTypes; ++row) {
      for (uint32_t column = 0; column < hls::kOperations; ++column) {
        const auto type = static_cast<hls::ElementType>(row);
        const auto operation = static_cast<hls::Operation>(column);
        folders[row][column] = {.kernel = kernels[type][operation],
                                .element_bytes = hls::element_bytes(type, operation),
                                .on_card = Folder::OnCard{type, operation}};
      }
    }
  }

  Kernels kernels;
  // Made in advance, since every reduction asks for one.
  std::array<std::array<Folder, hls::kOperations>, hls::kElementTypes> folders;
};

[[gnu::always_inline]] inline const Best& best() {
  static const Best chosen;
  return chosen;
}

}  // namespace

Folder folder_for(hls::ElementType type, hls::Operation operation) {
  return best().folders[static_cast<size_t>(type)][static_cast<size_t>(operation)];
}

Folder product_folder(hls::ElementType type) {
  return {.kernel = best().kernels[type].product, .element_bytes = hls::element_bytes(type)};
}

Folder complex_product_folder(hls::ElementType part) {
  return {.kernel = best().kernels[part].complex_product,
          .element_bytes = size_t{2} * hls::element_bytes(part)};
}

}  // namespace tutti::host
