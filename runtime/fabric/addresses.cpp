#include "runtime/fabric/addresses.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace tutti::fabric {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

// Hexadecimal, behind a mark that keeps an empty one from vanishing.
std::string word_of(const std::string& bytes) {
  std::string word = "x";
  for (const unsigned char byte : bytes) word += {kDigits[byte / 16], kDigits[byte % 16]};
  return word;
}

std::string bytes_of(const std::string& word) {
  std::string bytes;
  for (size_t at = 1; at + 1 < word.size(); at += 2) {
    bytes += static_cast<char>(kDigits.find(word[at]) * 16 + kDigits.find(word[at + 1]));
  }
  return bytes;
}

// Ranks of one host have all their IP addresses in common.
std::set<std::string> ambiguous_ips(const std::vector<Address>& addresses) {
  std::map<std::string, std::set<std::string>> hosts;
  std::set<std::string> ambiguous;
  for (const Address& address : addresses) {
    std::set<std::string> host;
    for (const Address::Interface& interface : address.interfaces) host.insert(interface.ip);
    for (const std::string& ip : host) {
      if (!ip.empty() && hosts.try_emplace(ip, host).first->second != host) ambiguous.insert(ip);
    }
  }
  return ambiguous;
}

}  // namespace

std::string Address::text() const {
  std::string words = word_of(provider);
  for (const Interface& one : interfaces) {
    words += ' ' + word_of(one.network) + ' ' + word_of(one.ip) + ' ' + word_of(one.name);
  }
  return words;
}

Address Address::parse(const std::string& text) {
  std::istringstream words(text);
  std::vector<std::string> fields;
  for (std::string word; words >> word;) fields.push_back(bytes_of(word));
  if (fields.size() < 4 || fields.size() % 3 != 1) {
    throw std::runtime_error("a rank's libfabric address is malformed");
  }
  Address address = {fields[0], {}};
  for (size_t at = 1; at < fields.size(); at += 3) {
    address.interfaces.push_back({fields[at], fields[at + 1], fields[at + 2]});
  }
  return address;
}

std::vector<Meeting> possible_meetings(const std::vector<Address>& addresses) {
  for (size_t rank = 1; rank < addresses.size(); ++rank) {
    if (addresses[rank].provider == addresses[0].provider) continue;
    throw std::runtime_error("rank 0 has libfabric's provider '" + addresses[0].provider +
                             "', and rank " + std::to_string(rank) + " has '" +
                             addresses[rank].provider + "'");
  }
  const std::set<std::string> ambiguous = ambiguous_ips(addresses);
  std::vector<Meeting> meetings;
  const auto consider = [&](const auto& suits) {
    Meeting meeting;
    for (const Address& address : addresses) {
      const auto found = std::ranges::find_if(address.interfaces, [&](const auto& interface) {
        return suits(interface) && !ambiguous.contains(interface.ip);
      });
      if (found == address.interfaces.end()) return;
      meeting.push_back(found - address.interfaces.begin());
    }
    const auto is_apart = [&](const Meeting& other) {
      return std::ranges::equal(meeting, other, std::not_equal_to());
    };
    if (std::ranges::all_of(meetings, is_apart)) meetings.push_back(meeting);
  };
  for (const Address::Interface& first : addresses.at(0).interfaces) {
    consider([&](const Address::Interface& one) { return one.network == first.network; });
  }
  for (const bool is_ipv6 : {false, true}) {
    consider([&](const Address::Interface& one) {
      return is_ipv6 == (one.ip.find(':') != std::string::npos);
    });
  }
  if (meetings.empty()) throw std::runtime_error("the hosts have no kind of IP address in common");
  return meetings;
}

}  // namespace tutti::fabric
