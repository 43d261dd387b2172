#include <stdexcept>

#include "runtime/fold/elements.hpp"
#include "runtime/fold/folder.hpp"

namespace tutti::host {
namespace {

template <auto Combine>
Folder folder_of() {
  return {.kernel = elements::each<Combine>,
          .element_bytes = []<class T>(T (*)(T, T)) { return sizeof(T); }(Combine)};
}

}  // namespace

Folder long_double_folder(LongDoubleOperation operation) {
  using namespace elements;
  using enum LongDoubleOperation;
  switch (operation) {
    case kSum: return folder_of<sum<long double>>();
    case kProduct: return folder_of<product<long double>>();
    case kComplexProduct: return folder_of<complex_product<long double>>();
    case kMin: return folder_of<extreme<Seek::kLeast, long double>>();
    case kMax: return folder_of<extreme<Seek::kGreatest, long double>>();
    case kMinloc: return folder_of<locate<Seek::kLeast, long double>>();
    case kMaxloc: return folder_of<locate<Seek::kGreatest, long double>>();
  }
  throw std::invalid_argument("no such operation on long double");
}

}  // namespace tutti::host
