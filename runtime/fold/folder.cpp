#include "runtime/fold/folder.hpp"

#include <array>

#include "runtime/fold/fold.hpp"

namespace tutti::host {

Folder folder_for(hls::ElementType type, hls::Operation operation) {
  static constexpr auto kPairs = [] {
    std::array<Folder::OnCard, size_t{hls::kElementTypes} * hls::kOperations> pairs{};
    for (size_t index = 0; index < pairs.size(); ++index) {
      pairs[index] = {static_cast<hls::ElementType>(index / hls::kOperations),
                      static_cast<hls::Operation>(index % hls::kOperations)};
    }
    return pairs;
  }();
  const Folder::OnCard& pair =
      kPairs.at(static_cast<size_t>(type) * hls::kOperations + static_cast<size_t>(operation));
  return {.kernel =
              [](const void* context, const std::byte* left, const std::byte* right,
                 std::byte* result, size_t bytes) {
                const auto& what = *static_cast<const Folder::OnCard*>(context);
                fold(what.type, what.operation, {left, bytes}, {right, bytes}, {result, bytes});
              },
          .context = &pair,
          .element_bytes = hls::element_bytes(type, operation),
          .on_card = pair};
}

}  // namespace tutti::host
