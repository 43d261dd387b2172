#include "collectives/irregular/matchings.hpp"

#include <algorithm>
#include <utility>

namespace tutti::irregular {
namespace {

constexpr uint32_t kNobody = UINT32_MAX;

// Grows by paths that alternate between unmatched and matched pairs.
struct Partners {
  explicit Partners(uint32_t members)
      : sender_of(members, kNobody), receiver_of(members, kNobody), reached_from(members) {}

  // Along the path that ends at this free receiver.
  void augment(uint32_t receiver) {
    while (receiver != kNobody) {
      const uint32_t sender = reached_from[receiver];
      sender_of[receiver] = sender;
      receiver = std::exchange(receiver_of[sender], receiver);
    }
  }

  Matching matching(const Matrix& weights) const {
    Matching pairs;
    for (uint32_t from = 0; from < receiver_of.size(); ++from) {
      const uint32_t to = receiver_of[from];
      if (to != kNobody && weights.at(from, to) != 0) pairs.push_back({from, to});
    }
    return pairs;
  }

  std::vector<uint32_t> sender_of;
  std::vector<uint32_t> receiver_of;
  std::vector<uint32_t> reached_from;
};

// Of all paths from a free sender to a free receiver, takes the one whose least new pair is
// heaviest. False if there is none.
bool augment_by_widest_path(const Matrix& weights, Partners& partners) {
  const uint32_t members = weights.members();
  std::vector<uint64_t> width(members);
  std::vector<char> reached(members);
  const auto look_from = [&](uint32_t from) {
    for (uint32_t to = 0; to < members; ++to) {
      if (weights.at(from, to) <= width[to] || reached[to] != 0) continue;
      width[to] = weights.at(from, to);
      partners.reached_from[to] = from;
    }
  };
  for (uint32_t from = 0; from < members; ++from) {
    if (partners.receiver_of[from] == kNobody) look_from(from);
  }
  while (true) {
    const auto to = static_cast<uint32_t>(std::ranges::max_element(width) - width.begin());
    if (width[to] == 0) return false;
    if (partners.sender_of[to] == kNobody) {
      partners.augment(to);
      return true;
    }
    reached[to] = 1;
    width[to] = 0;
    look_from(partners.sender_of[to]);
  }
}

}  // namespace

// The Hungarian method: a sender's price and a receiver's together are at least their weight, and
// just that if they are matched.
Matching heaviest_matching(const Matrix& weights) {
  const uint32_t members = weights.members();
  Partners partners(members);
  std::vector<int64_t> sender_price(members);
  std::vector<int64_t> receiver_price(members);
  for (uint32_t newcomer = 0; newcomer < members; ++newcomer) {
    std::vector<int64_t> slack(members, INT64_MAX);
    std::vector<char> reached(members);
    uint32_t nearest = kNobody;
    for (uint32_t from = newcomer; from != kNobody; from = partners.sender_of[nearest]) {
      int64_t least = INT64_MAX;
      for (uint32_t to = 0; to < members; ++to) {
        if (reached[to] != 0) continue;
        const int64_t excess =
            sender_price[from] + receiver_price[to] - static_cast<int64_t>(weights.at(from, to));
        if (excess < slack[to]) {
          slack[to] = excess;
          partners.reached_from[to] = from;
        }
        if (slack[to] < least) {
          least = slack[to];
          nearest = to;
        }
      }
      sender_price[newcomer] -= least;
      for (uint32_t to = 0; to < members; ++to) {
        if (reached[to] == 0) {
          slack[to] -= least;
        } else {
          sender_price[partners.sender_of[to]] -= least;
          receiver_price[to] += least;
        }
      }
      reached[nearest] = 1;
    }
    partners.augment(nearest);
  }
  return partners.matching(weights);
}

Matching widest_matching(const Matrix& weights) {
  Partners partners(weights.members());
  while (augment_by_widest_path(weights, partners)) {
  }
  return partners.matching(weights);
}

}  // namespace tutti::irregular
