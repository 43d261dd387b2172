#include "runtime/fold/folder.hpp"

#include "runtime/fold/kernels.hpp"

namespace tutti::host {
namespace {

const Kernels& best_kernels() {
  return scalar_kernels();
}

}  // namespace

Folder folder_for(hls::ElementType type, hls::Operation operation) {
  return {.kernel = best_kernels()[type][operation],
          .element_bytes = hls::element_bytes(type, operation),
          .on_card = Folder::OnCard{type, operation}};
}

Folder product_folder(hls::ElementType type) {
  return {.kernel = best_kernels()[type].product, .element_bytes = hls::element_bytes(type)};
}

Folder complex_product_folder(hls::ElementType part) {
  return {.kernel = best_kernels()[part].complex_product,
          .element_bytes = size_t{2} * hls::element_bytes(part)};
}

}  // namespace tutti::host
