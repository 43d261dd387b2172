// The C++ types of a design, as its debug information describes them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "tools/lower/refusal.hpp"

namespace llvm {
class DICompositeType;
class DIScope;
class DIType;
}  // namespace llvm

namespace tutti::lower {

enum class Kind : uint8_t {
  kScalar,
  kArray,
  kStruct,
  kWord,
  kKernel,
  kStream,
  kPort,
  kRam,
  kTable,
  kPipeline,
  kClock,
  kRestart,
  kUnsupported,
};

struct Type;

struct Member {
  std::string name;  // Empty for a base class.
  uint32_t offset;
  const Type* type;
  Location location;
};

struct Type {
  Kind kind = Kind::kUnsupported;
  std::string name;  // Or, if unsupported, why.
  uint32_t bytes = 0;
  uint32_t bits = 0;   // Of a scalar in hardware.
  uint32_t count = 0;  // An array's elements; a primitive's depth, cells or stages.
  const Type* element = nullptr;
  std::vector<Member> members;
  Location location;

  const Member& member(const std::string& wanted) const;
};

Location locate(const llvm::DIScope& scope, unsigned line);

class Types {
 public:
  const Type* describe(const llvm::DIType* source);

 private:
  Type array(const llvm::DICompositeType& source);
  Type record(const llvm::DICompositeType& source);
  const Type* keep(Type type) { return &types_.emplace_back(std::move(type)); }

  std::deque<Type> types_;
  std::map<const llvm::DIType*, const Type*> described_;
};

}  // namespace tutti::lower
