#include "tools/lower/source/memory.hpp"

#include <algorithm>

#include "tools/lower/refusal.hpp"

namespace tutti::lower {
namespace {

constexpr uint64_t kMaxObjectBytes = 1U << 20U;
constexpr unsigned kPointerBits = 64;

bool continues(Byte first, size_t distance, Byte later) {
  return later.value == first.value && later.index == first.index + distance;
}

bool is_null_or_undefined(Value pointer) {
  return pointer->is_zero() || pointer->is(Op::kUndefined);
}

}  // namespace

Address Address::of(Value leaf) {
  if (!leaf->is(Op::kAddress)) throw Unsupported("cannot tell what this pointer points to");
  const auto word = [&](unsigned index) {
    return static_cast<int32_t>(leaf->literal.extractBitsAsZExtValue(32, 32 * index));
  };
  return {static_cast<uint32_t>(word(0)), word(1), word(2), word(3)};
}

Value Memory::encode(Address address) {
  APInt encoded(128, address.object);
  unsigned position = 0;
  for (const int32_t word : {address.offset, address.begin, address.end}) {
    encoded.insertBits(static_cast<uint32_t>(word), position += 32, 32);
  }
  return graph_.address(encoded);
}

Value Memory::allocate(uint64_t size) {
  if (size > kMaxObjectBytes) throw Unsupported("an object of over 1 MiB belongs in a Ram");
  contents_[++objects_] =
      std::make_shared<Bytes>(size == 0 ? Bytes{} : split(graph_.undefined(8 * size)));
  return encode({objects_, 0, 0, static_cast<int32_t>(size)});
}

void Memory::freeze(Value pointer) {
  frozen_.insert(contents_.extract(Address::of(pointer).object));
}

Value Memory::map(Value pointer, const std::function<Value(Address)>& change) {
  if (is_null_or_undefined(pointer)) return pointer;
  if (!pointer->is(Op::kMux)) return change(Address::of(pointer));
  const Value if_true = map(pointer->operands[1], change);
  return graph_.mux(pointer->operands[0], if_true, map(pointer->operands[2], change));
}

Value Memory::advance(Value pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  return map(pointer, [&](Address address) {
    if (std::abs(bytes) > static_cast<int64_t>(kMaxObjectBytes)) {
      return graph_.undefined(kPointerBits);
    }
    address.offset += static_cast<int32_t>(bytes);
    return encode(address);
  });
}

Value Memory::enter_array(Value pointer, uint64_t bytes) {
  return map(pointer, [&](Address address) {
    const auto size = static_cast<int32_t>(address.in_bounds() ? bytes : 0);
    return encode({address.object, address.offset, address.offset, address.offset + size});
  });
}

Value Memory::index(Value pointer, Value position, uint64_t stride) {
  position = graph_.resize_signed(graph_.defined(position), kPointerBits);
  if (position->is_constant() || stride == 0) {
    return advance(pointer, static_cast<int64_t>(position->bound.getZExtValue() * stride));
  }
  const auto step = static_cast<int32_t>(stride);
  return map(pointer, [&](Address address) {
    if (address.offset < address.begin || address.offset > address.end) return encode(address);
    const int32_t before = (address.offset - address.begin) / step;
    const Value from_first = graph_.add(position, graph_.constant(kPointerBits, before));
    // The end of the array is a pointer too, though nothing is read there.
    Values elements;
    for (address.offset -= before * step;
         address.offset <= address.end && from_first->bound.uge(elements.size());
         address.offset += step) {
      elements.push_back(encode(address));
    }
    return graph_.select(from_first, elements);
  });
}

Value Memory::to_integer(Value pointer) {
  return map(pointer, [&](Address address) {
    return graph_.constant(kPointerBits, (uint64_t{address.object} << 32U) + address.offset);
  });
}

Bytes Memory::split(Value value) {
  Bytes bytes(value->width / 8);
  for (unsigned index = 0; index < bytes.size(); ++index) bytes[index] = {value, index};
  return bytes;
}

Value Memory::piece(Byte first, size_t count) {
  return graph_.slice(first.value, 8 * first.index, 8 * count);
}

Value Memory::join(const Bytes& bytes) {
  Values parts;
  for (size_t start = 0, end = 0; start < bytes.size(); start = end) {
    while (end < bytes.size() && continues(bytes[start], end - start, bytes[end])) ++end;
    parts.push_back(piece(bytes[start], end - start));
  }
  return graph_.concat(parts);
}

// One mux for each stretch that is a single value on both sides, which is usually a field.
Bytes Memory::choose(Value condition, const Bytes& if_true, Bytes if_false) {
  for (size_t start = 0, end = 0; start < if_true.size(); start = end) {
    const Byte a = if_true[start];
    const Byte b = if_false[start];
    ++end;
    if (a == b || a.value->is(Op::kUndefined)) continue;
    if (b.value->is(Op::kUndefined)) {
      if_false[start] = a;
      continue;
    }
    while (end < if_true.size() && continues(a, end - start, if_true[end]) &&
           continues(b, end - start, if_false[end])) {
      ++end;
    }
    const Value chosen = graph_.mux(condition, piece(a, end - start), piece(b, end - start));
    for (unsigned index = 0; index < end - start; ++index)
      if_false[start + index] = {chosen, index};
  }
  return if_false;
}

Memory::Contents Memory::merge(Value condition, const Contents& if_true, Contents if_false) {
  for (auto& [object, bytes] : if_false) {
    const std::shared_ptr<Bytes>& other = if_true.at(object);
    if (other != bytes) bytes = std::make_shared<Bytes>(choose(condition, *other, *bytes));
  }
  return if_false;
}

// Going out of bounds is undefined in C++, so it is taken to be on a path that never runs.
Bytes Memory::read_at(Address address, uint64_t size) {
  Bytes bytes = split(graph_.undefined(8 * size));
  if (!address.in_bounds()) return bytes;
  const Contents& holder = frozen_.contains(address.object) ? frozen_ : contents_;
  const auto object = holder.find(address.object);
  if (object == holder.end()) throw Unsupported("reads a variable whose function has returned");
  const Bytes& stored = *object->second;
  const size_t start = std::min<size_t>(address.offset, stored.size());
  std::copy_n(stored.data() + start, std::min(size, stored.size() - start), bytes.begin());
  return bytes;
}

Bytes Memory::read(Value pointer, uint64_t size) {
  if (is_null_or_undefined(pointer)) return split(graph_.undefined(8 * size));
  if (!pointer->is(Op::kMux)) return read_at(Address::of(pointer), size);
  const Bytes if_true = read(pointer->operands[1], size);
  return choose(pointer->operands[0], if_true, read(pointer->operands[2], size));
}

void Memory::write(Value pointer, const Bytes& bytes) {
  const Value usable = map(pointer, [&](Address address) {
    return address.in_bounds() ? encode(address) : graph_.undefined(kPointerBits);
  });
  write_if(graph_.flag(true), usable, bytes);
}

void Memory::write_if(Value condition, Value pointer, const Bytes& bytes) {
  if (condition->is_zero() || is_null_or_undefined(pointer)) return;
  if (pointer->is(Op::kMux)) {
    const Value choice = pointer->operands[0];
    write_if(graph_.both(condition, choice), pointer->operands[1], bytes);
    write_if(graph_.both(condition, graph_.invert(choice)), pointer->operands[2], bytes);
    return;
  }
  const Address address = Address::of(pointer);
  const auto object = contents_.find(address.object);
  if (object == contents_.end()) {
    throw Unsupported("writes to a constant, or to a variable whose function has returned");
  }
  const Bytes written =
      condition->is_ones() ? bytes : choose(condition, bytes, read_at(address, bytes.size()));
  if (object->second.use_count() > 1) object->second = std::make_shared<Bytes>(*object->second);
  Bytes& stored = *object->second;
  const size_t start = std::min<size_t>(address.offset, stored.size());
  std::copy_n(written.begin(), std::min(written.size(), stored.size() - start),
              stored.data() + start);
}

}  // namespace tutti::lower
