// C++ objects during symbolic execution: each byte is a byte of some node.
//
// A pointer is a tree of muxes whose leaves are addresses. Reading through it gives the same tree
// over the values at those addresses, so a variable index becomes a balanced mux.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "tools/lower/graph/graph.hpp"

namespace tutti::lower {

struct Byte {
  Value value;
  unsigned index;

  bool operator==(const Byte&) const = default;
};
using Bytes = std::vector<Byte>;

struct Address {
  uint32_t object;
  int32_t offset;
  int32_t begin;  // Of the innermost array, or else the object: what an index can reach.
  int32_t end;

  static Address of(Value leaf);
  bool in_bounds() const { return offset >= begin && offset < end; }
};

class Memory {
 public:
  // The variables on one path. Paths share an object until one of them writes to it.
  using Contents = std::map<uint32_t, std::shared_ptr<Bytes>>;

  explicit Memory(Graph& graph) : graph_(graph) {}

  Value allocate(uint64_t size);
  void release(Value pointer) { contents_.erase(Address::of(pointer).object); }
  // Makes an object read-only, and the same on every path.
  void freeze(Value pointer);

  // `pointer` with `change` applied to each of its addresses. Null stays null.
  Value map(Value pointer, const std::function<Value(Address)>& change);
  Value advance(Value pointer, int64_t bytes);
  Value enter_array(Value pointer, uint64_t bytes);
  Value index(Value pointer, Value position, uint64_t stride);
  // Good for comparing and subtracting only.
  Value to_integer(Value pointer);

  Bytes read(Value pointer, uint64_t size);
  void write(Value pointer, const Bytes& bytes);
  Value load(Value pointer, uint64_t size) { return join(read(pointer, size)); }
  void store(Value pointer, Value value) { write(pointer, split(value)); }

  Contents& contents() { return contents_; }
  Contents merge(Value condition, const Contents& if_true, Contents if_false);

 private:
  Value encode(Address address);
  static Bytes split(Value value);
  Value join(const Bytes& bytes);
  Value piece(Byte first, size_t count);
  Bytes choose(Value condition, const Bytes& if_true, Bytes if_false);
  Bytes read_at(Address address, uint64_t size);
  void write_if(Value condition, Value pointer, const Bytes& bytes);

  Graph& graph_;
  Contents contents_;
  Contents frozen_;
  uint32_t objects_ = 0;
};

}  // namespace tutti::lower
