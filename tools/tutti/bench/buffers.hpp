// One rank's data for a point, and what each call must make of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "tools/tutti/bench/plan.hpp"

namespace tutti::bench {

class Buffers {
 public:
  Buffers(const Point& point, uint32_t rank, uint32_t ranks);

  std::byte* send() const { return send_.get(); }
  std::byte* receive() const { return receive_.get(); }

  // Writes new data to send, so that no earlier result is right any more. All ranks do it together.
  void renew();
  // Whether a call with this root gives this rank anything.
  bool receives(uint32_t root) const;
  bool holds_result(uint32_t root) const;

 private:
  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };
  using Pages = std::unique_ptr<std::byte, Free>;

  // What ranks `first` up to `end` send in one block, summed.
  struct Contents {
    uint32_t first;
    uint32_t end;
    uint32_t block;
  };

  static Pages allocate(size_t bytes);
  Contents expected(uint32_t block, uint32_t root) const;
  template <class Visit>
  void for_each_word(const Contents& contents, Visit visit) const;

  Point point_;
  uint32_t rank_;
  uint32_t ranks_;
  uint64_t generation_ = 0;
  Pages send_;
  Pages receive_;
};

}  // namespace tutti::bench
