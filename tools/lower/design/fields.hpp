// Walks a C++ type, and names what it holds for SystemVerilog.
#pragma once

#include <functional>
#include <set>

#include "tools/lower/source/types.hpp"

namespace tutti::lower {

// Something within an object.
struct Place {
  const Type* type;
  std::string name{};        // links_0_sender
  std::string expression{};  // links[0].sender
  uint32_t offset = 0;
  Location location{};

  Place member(const Member& member) const;
  Place member(const std::string& wanted) const { return member(type->member(wanted)); }
  Place element(uint32_t index) const;
};

// Visits every part of `place` that is not itself an array or a plain struct.
void for_each_part(const Place& place, const std::function<void(const Place&)>& visit);
// The same for what a kernel holds.
void for_each_kernel_part(const Type& kernel, const std::function<void(const Place&)>& visit);

// A scalar, or an array of scalars, which travels on one vector with element 0 lowest.
struct Field {
  std::string name;
  uint32_t offset;
  uint32_t count;
  uint32_t element_bytes;
  uint32_t element_bits;

  uint32_t bits() const { return count * element_bits; }
};

// The fields of plain data, widest first, so that the wide ones are aligned once packed. Their
// names and offsets are relative to `data`.
std::vector<Field> fields_of(const Place& data);

[[noreturn]] void refuse(const Place& place, const std::string& reason);

// Joins two parts of a name, either of which may be empty.
std::string join_names(const std::string& outer, const std::string& inner);

// The identifiers of one module.
class Names {
 public:
  Names();
  // `wanted`, with a number after it if that is taken.
  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace tutti::lower
