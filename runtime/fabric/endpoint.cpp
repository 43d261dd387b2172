#include "runtime/fabric/endpoint.hpp"

#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>
#include <rdma/fi_tagged.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace tutti::fabric {
namespace {

// Of operations under way, in each direction. Providers size their buffer pools by it.
constexpr size_t kQueueLength = 128;
constexpr size_t kCompletionsAtOnce = 16;

template <class Object, class Open>
Owned<Object> opened(const char* routine, const Open& open) {
  Object* object = nullptr;
  check(open(&object), routine);
  return Owned<Object>(object);
}

// The shm provider would catch these, only to remove its file.
class KeptHandlers {
 public:
  KeptHandlers() {
    for (auto& [signal, action] : kept_) sigaction(signal, nullptr, &action);
  }
  KeptHandlers(const KeptHandlers&) = delete;
  KeptHandlers& operator=(const KeptHandlers&) = delete;
  ~KeptHandlers() {
    for (auto& [signal, action] : kept_) sigaction(signal, &action, nullptr);
  }

 private:
  std::array<std::pair<int, struct sigaction>, 4> kept_ = {
      {{SIGBUS, {}}, {SIGSEGV, {}}, {SIGTERM, {}}, {SIGINT, {}}}};
};

bool accepted(ssize_t result, const char* routine) {
  if (result == -FI_EAGAIN) return false;
  check(result, routine);
  return true;
}

void* descriptor(fid_mr* region) {
  return region == nullptr ? nullptr : fi_mr_desc(region);
}

}  // namespace

Endpoint::Endpoint(Info interface, bool always_registers)
    : info_(std::move(interface)),
      registers_(always_registers || (info_->domain_attr->mr_mode & FI_MR_LOCAL) != 0),
      completions_(kCompletionsAtOnce) {
  const KeptHandlers handlers;
  info_->tx_attr->size = std::min(info_->tx_attr->size, kQueueLength);
  info_->rx_attr->size = std::min(info_->rx_attr->size, kQueueLength);
  fabric_ = opened<fid_fabric>("fi_fabric", [&](fid_fabric** fabric) {
    return library().open_fabric(info_->fabric_attr, fabric, nullptr);
  });
  domain_ = opened<fid_domain>("fi_domain", [&](fid_domain** domain) {
    return fi_domain(fabric_.get(), info_.get(), domain, nullptr);
  });
  table_ = opened<fid_av>("fi_av_open", [&](fid_av** table) {
    fi_av_attr attributes = {};
    attributes.type = info_->domain_attr->av_type;
    return fi_av_open(domain_.get(), &attributes, table, nullptr);
  });
  queue_ = opened<fid_cq>("fi_cq_open", [&](fid_cq** queue) {
    fi_cq_attr attributes = {};
    attributes.size = 4 * kQueueLength;
    attributes.format = FI_CQ_FORMAT_TAGGED;
    attributes.wait_obj = FI_WAIT_NONE;
    return fi_cq_open(domain_.get(), &attributes, queue, nullptr);
  });
  endpoint_ = opened<fid_ep>("fi_endpoint", [&](fid_ep** endpoint) {
    return fi_endpoint(domain_.get(), info_.get(), endpoint, nullptr);
  });
  check(fi_ep_bind(endpoint_.get(), &table_->fid, 0), "fi_ep_bind");
  check(fi_ep_bind(endpoint_.get(), &queue_->fid, FI_TRANSMIT | FI_RECV), "fi_ep_bind");
  check(fi_enable(endpoint_.get()), "fi_enable");
}

std::string Endpoint::name() const {
  constexpr size_t kLongestName = 512;
  size_t bytes = kLongestName;
  std::string name(bytes, '\0');
  check(fi_getname(&endpoint_->fid, name.data(), &bytes), "fi_getname");
  name.resize(bytes);
  return name;
}

void Endpoint::add_peers(const std::vector<std::string>& names) {
  // One at a time, since names may differ in length.
  for (const std::string& name : names) {
    const int added =
        fi_av_insert(table_.get(), name.data(), 1, &peers_.emplace_back(), 0, nullptr);
    check(added == 0 ? -FI_EADDRNOTAVAIL : added, "fi_av_insert");
  }
}

bool Endpoint::can_gather() const {
  return !registers_ && info_->tx_attr->iov_limit > 1 && info_->rx_attr->iov_limit > 1;
}

bool Endpoint::is_plain_tcp() const {
  const std::string_view provider = info_->fabric_attr->prov_name;
  return provider == "net" || provider == "tcp";
}

Registration Endpoint::register_buffer(const void* start, size_t bytes, uint64_t access) {
  return registers_ && bytes != 0 ? register_memory(start, bytes, access) : nullptr;
}

std::pair<Registration, Window> Endpoint::expose(std::span<std::byte> memory) {
  Registration region = register_memory(memory.data(), memory.size(), FI_REMOTE_WRITE);
  const bool by_address = (info_->domain_attr->mr_mode & FI_MR_VIRT_ADDR) != 0;
  const Window window = {by_address ? reinterpret_cast<uintptr_t>(memory.data()) : 0,
                         fi_mr_key(region.get())};
  return {std::move(region), window};
}

Registration Endpoint::register_memory(const void* start, size_t bytes, uint64_t access) {
  Registration region = opened<fid_mr>("fi_mr_reg", [&](fid_mr** made) {
    return fi_mr_reg(domain_.get(), start, bytes, access, 0, next_key_++, 0, made, nullptr);
  });
  if ((info_->domain_attr->mr_mode & FI_MR_ENDPOINT) != 0) {
    check(fi_mr_bind(region.get(), &endpoint_->fid, 0), "fi_mr_bind");
    check(fi_mr_enable(region.get()), "fi_mr_enable");
  }
  return region;
}

bool Endpoint::receive(uint64_t tag, std::span<std::byte> room, fid_mr* region, Context& context) {
  return accepted(fi_trecv(endpoint_.get(), room.data(), room.size(), descriptor(region),
                           FI_ADDR_UNSPEC, tag, 0, &context),
                  "fi_trecv");
}

bool Endpoint::receive(uint64_t tag, std::span<const iovec> parts, Context& context) {
  return accepted(fi_trecvv(endpoint_.get(), parts.data(), nullptr, parts.size(), FI_ADDR_UNSPEC,
                            tag, 0, &context),
                  "fi_trecvv");
}

bool Endpoint::send(uint32_t peer, uint64_t tag, std::span<const std::byte> bytes, fid_mr* region,
                    Context& context) {
  return accepted(fi_tsend(endpoint_.get(), bytes.data(), bytes.size(), descriptor(region),
                           peers_[peer], tag, &context),
                  "fi_tsend");
}

bool Endpoint::send(uint32_t peer, uint64_t tag, std::span<const iovec> parts, Context& context) {
  return accepted(
      fi_tsendv(endpoint_.get(), parts.data(), nullptr, parts.size(), peers_[peer], tag, &context),
      "fi_tsendv");
}

bool Endpoint::inject(uint32_t peer, uint64_t tag, std::span<const std::byte> bytes) {
  return accepted(fi_tinject(endpoint_.get(), bytes.data(), bytes.size(), peers_[peer], tag),
                  "fi_tinject");
}

bool Endpoint::write(const Write& write, std::span<const std::byte> bytes, fid_mr* region,
                     Context& context) {
  return accepted(
      fi_writedata(endpoint_.get(), bytes.data(), bytes.size(), descriptor(region), write.notice,
                   peers_[write.peer], write.to.address, write.to.key, &context),
      "fi_writedata");
}

bool Endpoint::inject(const Write& write, std::span<const std::byte> bytes) {
  return accepted(fi_inject_writedata(endpoint_.get(), bytes.data(), bytes.size(), write.notice,
                                      peers_[write.peer], write.to.address, write.to.key),
                  "fi_inject_writedata");
}

std::span<const fi_cq_tagged_entry> Endpoint::poll() {
  const ssize_t count = fi_cq_read(queue_.get(), completions_.data(), completions_.size());
  if (count == -FI_EAVAIL) throw_completion_error();
  if (!accepted(count, "fi_cq_read")) return {};
  return {completions_.data(), static_cast<size_t>(count)};
}

void Endpoint::throw_completion_error() {
  fi_cq_err_entry error = {};
  check(fi_cq_readerr(queue_.get(), &error, 0), "fi_cq_readerr");
  std::array<char, 256> room = {};
  const char* const detail =
      fi_cq_strerror(queue_.get(), error.prov_errno, error.err_data, room.data(), room.size());
  std::string text = std::string("a message over libfabric's ") + info_->fabric_attr->prov_name +
                     " failed: " + library().error_text(error.err);
  if (error.prov_errno != 0 && detail != nullptr) text += std::string(" (") + detail + ")";
  throw std::runtime_error(text);
}

}  // namespace tutti::fabric
