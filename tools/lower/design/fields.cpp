#include "tools/lower/design/fields.hpp"

#include <algorithm>
#include <cctype>

namespace tutti::lower {
namespace {

void collect_fields(const Place& place, std::vector<Field>& fields) {
  const Type& type = *place.type;
  if (type.kind == Kind::kScalar) {
    fields.push_back({place.name, place.offset, 1, type.bytes, type.bits});
  } else if (type.kind == Kind::kWord) {
    fields.push_back({place.name, place.offset, type.bytes / 8, 8, 64});
  } else if (type.kind == Kind::kArray && type.element->kind == Kind::kScalar) {
    fields.push_back(
        {place.name, place.offset, type.count, type.element->bytes, type.element->bits});
  } else if (type.kind == Kind::kArray) {
    for (uint32_t index = 0; index < type.count; ++index)
      collect_fields(place.element(index), fields);
  } else if (type.kind == Kind::kStruct) {
    for (const Member& member : type.members) collect_fields(place.member(member), fields);
  } else {
    refuse(place, type.kind == Kind::kUnsupported ? type.name : "is not plain data");
  }
}

}  // namespace

// Verilator would rename an identifier that has two underscores in a row.
std::string join_names(const std::string& outer, const std::string& inner) {
  std::string joined = outer;
  bool separate = true;
  for (const char letter : inner) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) {
      separate = true;
      continue;
    }
    if (separate && !joined.empty()) joined += '_';
    separate = false;
    joined += letter;
  }
  return joined;
}

Place Place::member(const Member& member) const {
  const char* dot = expression.empty() || member.name.empty() ? "" : ".";
  return {member.type, join_names(name, member.name), expression + dot + member.name,
          offset + member.offset, member.location};
}

Place Place::element(uint32_t index) const {
  const std::string number = std::to_string(index);
  return {type->element, join_names(name, number), expression + "[" + number + "]",
          offset + index * type->element->bytes, location};
}

void for_each_part(const Place& place, const std::function<void(const Place&)>& visit) {
  if (place.type->kind == Kind::kArray) {
    for (uint32_t index = 0; index < place.type->count; ++index) {
      for_each_part(place.element(index), visit);
    }
  } else if (place.type->kind == Kind::kStruct) {
    for (const Member& member : place.type->members) for_each_part(place.member(member), visit);
  } else {
    visit(place);
  }
}

void for_each_kernel_part(const Type& kernel, const std::function<void(const Place&)>& visit) {
  const std::function<void(const Place&)> enter = [&](const Place& outer) {
    for (const Member& member : outer.type->members) {
      if (member.name.empty() && member.type->kind == Kind::kKernel) {
        enter(outer.member(member));
      } else {
        for_each_part(outer.member(member), visit);
      }
    }
  };
  enter({&kernel});
}

std::vector<Field> fields_of(const Place& data) {
  std::vector<Field> fields;
  collect_fields({.type = data.type, .location = data.location}, fields);
  std::ranges::sort(fields, [](const Field& a, const Field& b) {
    return a.bits() != b.bits() ? a.bits() > b.bits() : a.offset < b.offset;
  });
  return fields;
}

void refuse(const Place& place, const std::string& reason) {
  const std::string subject = place.expression.empty() ? "this type" : "'" + place.expression + "'";
  throw Refusal(place.location, subject + " " + reason);
}

// Every generated name has an underscore, which few keywords of SystemVerilog or C++ do.
Names::Names()
    : taken_({"clk",           "reset",        "accept_on",      "always_comb",    "always_ff",
              "always_latch",  "first_match",  "ignore_bins",    "illegal_bins",   "join_any",
              "join_none",     "reject_on",    "s_always",       "s_eventually",   "s_nexttime",
              "s_until",       "s_until_with", "sync_accept_on", "sync_reject_on", "until_with",
              "wait_order",    "const_cast",   "dynamic_cast",   "static_cast",    "thread_local",
              "static_assert", "bit_vector",   "type_info",      "eval_step",      "sc_in",
              "sc_out"}) {}

std::string Names::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; !taken_.insert(name).second; ++number) {
    name = wanted + "_" + std::to_string(number);
  }
  return name;
}

}  // namespace tutti::lower
