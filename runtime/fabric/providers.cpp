#include "runtime/fabric/providers.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace tutti::fabric {
namespace {

constexpr uint32_t kVersion = FI_VERSION(1, 9);
// Each is opened before the ranks can compare them.
constexpr size_t kMostInterfaces = 6;

// Any other provider drives hardware, and comes between the first of these and the rest. Since
// libfabric 1.18, `net` is called `tcp`.
constexpr auto kSoftware = std::to_array<std::string_view>(
    {"shm", "", "net", "tcp", "tcp;ofi_rxm", "net;ofi_rxm", "udp;ofi_rxd", "sockets"});

auto standing(const Provider& provider) {
  const auto* const found = std::ranges::find(kSoftware, provider.name);
  return found == kSoftware.end() ? 1 : found - kSoftware.begin();
}

Info query(const std::string& wanted, bool with_writes) {
  const Info hints(library().copy_info(nullptr));
  if (!hints) throw std::bad_alloc();
  hints->caps = FI_TAGGED;
  hints->mode = FI_CONTEXT | FI_CONTEXT2;
  hints->ep_attr->type = FI_EP_RDM;
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
  hints->domain_attr->mr_mode =
      FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT;
  if (with_writes) {
    hints->caps |= FI_RMA | FI_WRITE | FI_REMOTE_WRITE;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_RMA_WAW;
    hints->domain_attr->cq_data_size = sizeof(uint32_t);
  }
  if (!wanted.empty()) hints->fabric_attr->prov_name = strdup(wanted.c_str());
  fi_info* found = nullptr;
  const int result = library().get_info(kVersion, nullptr, nullptr, 0, hints.get(), &found);
  if (result != -FI_ENODATA) check(result, "fi_getinfo");
  return Info(found);
}

bool is_loopback(std::string_view ip) {
  return ip.starts_with("127.") || ip == "::1";
}

// The shm provider dies of SIGBUS where it finds no room.
bool has_shared_memory() {
  constexpr uint64_t kEnoughBytes = uint64_t{32} << 20;
  struct statvfs space = {};
  return statvfs("/dev/shm", &space) == 0 && space.f_bavail * space.f_frsize >= kEnoughBytes;
}

bool is_usable(const fi_info& interface, bool one_host) {
  const std::string_view provider = interface.fabric_attr->prov_name;
  if (provider == "shm") return one_host && has_shared_memory();
  if (provider == "sm2") return false;
  const std::string ip = ip_address(interface);
  // A link-local address means nothing without the sender's own name for the link.
  return !ip.starts_with("fe80:") && (one_host || !is_loopback(ip));
}

// Loopback, then IPv4. Otherwise the order stays libfabric's, which has the fastest links first.
std::pair<bool, bool> unlikeliness(const Info& interface) {
  const std::string ip = ip_address(*interface);
  return {!is_loopback(ip), ip.find(':') != std::string::npos};
}

// After its equals.
template <class Item, class Key>
auto insert_by(std::vector<Item>& items, Item item, const Key& key) {
  const auto place = std::ranges::upper_bound(items, key(item), {}, key);
  return items.insert(place, std::move(item));
}

void add(std::vector<Provider>& providers, const fi_info& interface) {
  const std::string name = interface.fabric_attr->prov_name;
  auto provider = std::ranges::find(providers, name, &Provider::name);
  if (provider == providers.end()) provider = insert_by(providers, {name, {}}, standing);
  const bool is_known = std::ranges::any_of(provider->interfaces, [&](const Info& known) {
    return std::strcmp(known->fabric_attr->name, interface.fabric_attr->name) == 0 &&
           std::strcmp(known->domain_attr->name, interface.domain_attr->name) == 0;
  });
  if (!is_known)
    insert_by(provider->interfaces, Info(library().copy_info(&interface)), unlikeliness);
}

}  // namespace

std::string ip_address(const fi_info& interface) {
  const uint32_t format = interface.addr_format;
  const bool is_socket =
      format == FI_SOCKADDR || format == FI_SOCKADDR_IN || format == FI_SOCKADDR_IN6;
  if (!is_socket || interface.src_addr == nullptr) return {};
  std::array<char, INET6_ADDRSTRLEN> text = {};
  const sa_family_t family = static_cast<const sockaddr*>(interface.src_addr)->sa_family;
  const void* bits = &static_cast<const sockaddr_in*>(interface.src_addr)->sin_addr;
  if (family == AF_INET6) bits = &static_cast<const sockaddr_in6*>(interface.src_addr)->sin6_addr;
  inet_ntop(family, bits, text.data(), text.size());
  return text.data();
}

std::vector<Provider> usable_providers(const std::string& wanted, bool one_host, bool with_writes) {
  const Info found = query(wanted, with_writes);
  std::vector<Provider> providers;
  for (const fi_info* interface = found.get(); interface != nullptr; interface = interface->next) {
    if (is_usable(*interface, one_host)) add(providers, *interface);
  }
  if (providers.empty()) {
    const std::string named = wanted.empty() ? "" : " '" + wanted + "'";
    const std::string needs = with_writes ? " and ordered remote writes" : "";
    const std::string lack = !found     ? " with reliable tagged messages" + needs
                             : one_host ? " that can run here"
                                        : " that reaches other hosts";
    throw std::runtime_error("libfabric has no provider" + named + lack);
  }
  for (auto& [name, interfaces] : providers) {
    interfaces.resize(std::min(interfaces.size(), one_host ? 1 : kMostInterfaces));
  }
  return providers;
}

}  // namespace tutti::fabric
