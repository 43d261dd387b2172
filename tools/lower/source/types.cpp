#include "tools/lower/source/types.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <filesystem>

namespace tutti::lower {
namespace {

namespace dwarf = llvm::dwarf;
using llvm::cast;
using llvm::dyn_cast;

uint32_t bytes_of(const llvm::DIType& source) {
  return source.getSizeInBits() / 8;
}

Type unsupported(const std::string& reason) {
  Type type;
  type.name = reason;
  return type;
}

Type scalar(const llvm::DIType& source, uint32_t bits) {
  Type type;
  type.kind = Kind::kScalar;
  type.bytes = bytes_of(source);
  type.bits = bits;
  return type;
}

Type basic(const llvm::DIBasicType& source) {
  switch (source.getEncoding()) {
    case dwarf::DW_ATE_boolean: return scalar(source, 1);
    case dwarf::DW_ATE_float:
    case dwarf::DW_ATE_complex_float:
      return unsupported("is floating point; hold its bits instead");
    default: return scalar(source, source.getSizeInBits());
  }
}

Type enumeration(const llvm::DICompositeType& source) {
  uint32_t bits = source.getElements().empty() ? source.getSizeInBits() : 1;
  for (const llvm::DINode* element : source.getElements()) {
    bits = std::max(bits, cast<llvm::DIEnumerator>(element)->getValue().getActiveBits());
  }
  return scalar(source, std::min<uint32_t>(bits, source.getSizeInBits()));
}

// The name of a class in tutti::hls without its template arguments, or nothing.
std::string primitive_name(const llvm::DIType& source) {
  const llvm::DIScope* inner = source.getScope();
  if (inner == nullptr || inner->getName() != "hls") return "";
  if (inner->getScope() == nullptr || inner->getScope()->getName() != "tutti") return "";
  return source.getName().split('<').first.str();
}

uint32_t number_parameter(const llvm::DICompositeType& source) {
  for (const llvm::DITemplateParameter* parameter : source.getTemplateParams()) {
    const auto* number = dyn_cast<llvm::DITemplateValueParameter>(parameter);
    if (number == nullptr) continue;
    return llvm::mdconst::extract<llvm::ConstantInt>(number->getValue())->getZExtValue();
  }
  return 0;
}

}  // namespace

Location locate(const llvm::DIScope& scope, unsigned line) {
  // Headers are reached through links in the build folder; name the file that a person edits.
  const auto path = std::filesystem::path(scope.getDirectory().str()) / scope.getFilename().str();
  return {std::filesystem::weakly_canonical(path).string(), line};
}

const Member& Type::member(const std::string& wanted) const {
  for (const Member& each : members) {
    if (each.name == wanted) return each;
  }
  throw std::logic_error(name + " has no field " + wanted);
}

const Type* Types::describe(const llvm::DIType* source) {
  if (const auto found = described_.find(source); found != described_.end()) return found->second;
  const auto described = [&](Type type) { return described_[source] = keep(std::move(type)); };
  switch (source->getTag()) {
    case dwarf::DW_TAG_typedef:
    case dwarf::DW_TAG_const_type:
    case dwarf::DW_TAG_volatile_type:
      return describe(cast<llvm::DIDerivedType>(source)->getBaseType());
    case dwarf::DW_TAG_base_type: return described(basic(*cast<llvm::DIBasicType>(source)));
    case dwarf::DW_TAG_enumeration_type:
      return described(enumeration(*cast<llvm::DICompositeType>(source)));
    case dwarf::DW_TAG_array_type: return described(array(*cast<llvm::DICompositeType>(source)));
    case dwarf::DW_TAG_class_type:
    case dwarf::DW_TAG_structure_type:
      return described(record(*cast<llvm::DICompositeType>(source)));
    case dwarf::DW_TAG_union_type:
      return described(unsupported("is a union, whose wires would have no one meaning"));
    default: return described(unsupported("is a pointer or a reference; hold an index instead"));
  }
}

Type Types::array(const llvm::DICompositeType& source) {
  const Type* element = describe(source.getBaseType());
  for (size_t dimension = source.getElements().size(); dimension-- > 0;) {
    const auto* range = cast<llvm::DISubrange>(source.getElements()[dimension]);
    const auto* count = llvm::dyn_cast_if_present<llvm::ConstantInt*>(range->getCount());
    if (count == nullptr || count->getSExtValue() <= 0) return unsupported("has no elements");
    Type type;
    type.kind = Kind::kArray;
    type.element = element;
    type.count = count->getZExtValue();
    type.bytes = type.count * element->bytes;
    element = keep(type);
  }
  return *element;
}

Type Types::record(const llvm::DICompositeType& source) {
  static const std::map<std::string, Kind> primitives = {
      {"Word", Kind::kWord},         {"Kernel", Kind::kKernel}, {"Stream", Kind::kStream},
      {"Port", Kind::kPort},         {"Ram", Kind::kRam},       {"Table", Kind::kTable},
      {"Pipeline", Kind::kPipeline}, {"Clock", Kind::kClock},   {"Restart", Kind::kRestart}};
  const std::string primitive = primitive_name(source);
  if (primitive == "UInt") return scalar(source, number_parameter(source));
  Type type;
  type.kind = primitives.contains(primitive) ? primitives.at(primitive) : Kind::kStruct;
  type.name = source.getName().str();
  type.bytes = bytes_of(source);
  type.location = locate(source, source.getLine());
  if (type.kind != Kind::kStruct) type.count = number_parameter(source);
  for (const llvm::DINode* element : source.getElements()) {
    const auto* field = dyn_cast<llvm::DIDerivedType>(element);
    if (field == nullptr || field->isStaticMember()) continue;
    const bool is_base = field->getTag() == dwarf::DW_TAG_inheritance;
    if (!is_base && field->getTag() != dwarf::DW_TAG_member) continue;
    Member member{field->getName().str(), static_cast<uint32_t>(field->getOffsetInBits() / 8),
                  describe(field->getBaseType()),
                  field->getLine() == 0 ? type.location : locate(*field, field->getLine())};
    if (field->isArtificial() || field->isVirtual()) {
      member.name.clear();
      member.type =
          keep(unsupported("has virtual functions or bases, which need a call by address"));
    } else if (field->isBitField()) {
      member.type = keep(unsupported("is a bit-field; use UInt<N>"));
    } else if (is_base && member.type->kind == Kind::kKernel) {
      type.kind = Kind::kKernel;
    }
    type.members.push_back(member);
  }
  return type;
}

}  // namespace tutti::lower
