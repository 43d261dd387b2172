// The libfabric addresses that ranks send each other, one a line.
#include <stdexcept>

#include "fuzz/target.hpp"
#include "runtime/fabric/addresses.hpp"

void tutti::fuzz::try_input(std::string_view input) try {
  using fabric::Address;
  std::vector<Address> addresses;
  for (const std::string& line : split(input, "\n")) {
    const std::string text = addresses.emplace_back(Address::parse(line)).text();
    require(Address::parse(text).text() == text, "an address reads as it is written");
  }
  for (const fabric::Meeting& meeting : fabric::possible_meetings(addresses)) {
    for (size_t rank = 0; rank < addresses.size(); ++rank) {
      require(meeting.at(rank) < addresses[rank].interfaces.size(), "a rank has its interface");
    }
  }
} catch (const std::runtime_error& error) {
  require(*error.what() != '\0', "a refusal says why");
}
