// Cuts puts into frames and asks for them from host memory, already under their network headers.
#pragma once

#include "hls/host/dma.hpp"
#include "hls/put/put.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct PutSplitter : Kernel<PutSplitter<Bits>> {
  Stream<Put, kQueueDepth> puts;
  Port<HostRead> reads;

  void tick() {
    if (!busy_) {
      busy_ = !puts.empty();
      if (busy_) put_ = puts.read();
    } else if (!reads.full()) {
      request_frame();
    }
  }

 private:
  void request_frame() {
    busy_ = put_.words > kFrameWords;
    HostRead read;
    read.offset = put_.source;
    read.header.node = put_.node;
    read.header.engine = Engine::kPut;
    read.header.position = put_.destination;
    read.header.words = busy_ ? kFrameWords : put_.words;
    read.header.tail_bytes = busy_ ? TailBytes{Word<Bits>::kBytes} : put_.tail_bytes;
    reads.write(read);
    put_.source += kFrameWords;
    put_.destination += kFrameWords;
    put_.words -= kFrameWords;
  }

  Put put_;
  bool busy_ = false;
};

}  // namespace hls
}  // namespace tutti
