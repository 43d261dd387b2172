// A reliable, unconnected libfabric endpoint on one interface. One thread at a time may use it.
#pragma once

#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <sys/uio.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/fabric/library.hpp"

namespace tutti::fabric {

// The provider has the use of it from the start of an operation until its completion.
struct Context : fi_context2 {};

// Null where none is needed.
using Registration = Owned<fid_mr>;

// A place in a process's memory, as its peers name it.
struct Window {
  uint64_t address = 0;
  uint64_t key = 0;
};

struct Write {
  uint32_t peer = 0;
  Window to;
  uint32_t notice = 0;  // Is in the peer's completion.
};

class Endpoint {
 public:
  Endpoint(Info interface, bool always_registers);

  const fi_info& info() const { return *info_; }
  std::string name() const;
  // Peers are known by their places in the list.
  void add_peers(const std::vector<std::string>& names);

  // Whether a message may have two parts, which need no registration.
  bool can_gather() const;
  // Whether the provider hands messages straight to TCP.
  bool is_plain_tcp() const;
  Registration register_buffer(const void* start, size_t bytes, uint64_t access);
  // Lets peers write there, for as long as the registration lasts.
  std::pair<Registration, Window> expose(std::span<std::byte> memory);

  // These return false if the provider is busy: poll, and try again.
  bool receive(uint64_t tag, std::span<std::byte> room, fid_mr* region, Context& context);
  bool send(uint32_t peer, uint64_t tag, std::span<const std::byte> bytes, fid_mr* region,
            Context& context);
  // These two only if it can gather.
  bool receive(uint64_t tag, std::span<const iovec> parts, Context& context);
  bool send(uint32_t peer, uint64_t tag, std::span<const iovec> parts, Context& context);
  // The bytes are free again at once, and there is no completion.
  bool inject(uint32_t peer, uint64_t tag, std::span<const std::byte> bytes);
  bool write(const Write& write, std::span<const std::byte> bytes, fid_mr* region,
             Context& context);
  bool inject(const Write& write, std::span<const std::byte> bytes);

  // Advances all operations, and returns some that have ended. Valid until the next call.
  std::span<const fi_cq_tagged_entry> poll();

  // Ends all operations, so that their memory can be given up.
  void close() { endpoint_.reset(); }

 private:
  Registration register_memory(const void* start, size_t bytes, uint64_t access);
  [[noreturn]] void throw_completion_error();

  Info info_;
  bool registers_;
  uint64_t next_key_ = 1;
  Owned<fid_fabric> fabric_;
  Owned<fid_domain> domain_;
  Owned<fid_av> table_;
  Owned<fid_cq> queue_;
  Owned<fid_ep> endpoint_;
  std::vector<fi_addr_t> peers_;
  std::vector<fi_cq_tagged_entry> completions_;
};

}  // namespace tutti::fabric
