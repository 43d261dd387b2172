#include "runtime/mpi/check/meeting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tutti::mpi {
namespace {

struct Subject {
  std::string_view name;
  bool (*differs)(const Terms&, const Terms&);
  // What follows the routine's name.
  std::string (*detail)(const Terms&);
};

// An earlier one explains a later one.
constexpr auto kSubjects = std::to_array<Subject>({
    {"the collective", [](const Terms& a, const Terms& b) { return a.routine != b.routine; },
     [](const Terms&) { return std::string(); }},
    {"the root", [](const Terms& a, const Terms& b) { return a.root != b.root; },
     [](const Terms& terms) { return fmt::format(" with root {}", terms.root); }},
    {"the operation", [](const Terms& a, const Terms& b) { return a.operation != b.operation; },
     [](const Terms& terms) { return fmt::format(" with {}", terms.operation.text()); }},
    {"the datatype",
     [](const Terms& a, const Terms& b) {
       return a.datatype_number != b.datatype_number && a.datatype_number != kUnstated &&
              b.datatype_number != kUnstated;
     },
     [](const Terms& terms) {
       const bool is_derived = terms.datatype_number == kUnstated;
       return fmt::format(" on {}", is_derived ? "a derived datatype" : terms.datatype.text());
     }},
    {"the size", [](const Terms& a, const Terms& b) { return a.bytes != b.bytes; },
     [](const Terms& terms) { return fmt::format(" with {} bytes", terms.bytes); }},
});

void append(std::string& list, std::string_view separator, std::string_view item) {
  if (!list.empty()) list += separator;
  list += item;
}

// Sorts ranks by what they did, in the order of first mention.
class Parties {
 public:
  void add(int rank, std::string deed) {
    auto party = std::ranges::find(parties_, deed, &Party::deed);
    if (party == parties_.end()) party = parties_.insert(party, {std::move(deed), {}});
    party->ranks.push_back(rank);
  }

  std::string text() const {
    std::string text;
    for (const Party& party : parties_) {
      append(text, "; ", name_ranks(party.ranks) + " " + party.deed);
    }
    return text;
  }

 private:
  struct Party {
    std::string deed;
    std::vector<int> ranks;
  };

  std::vector<Party> parties_;
};

}  // namespace

std::string name_ranks(std::vector<int> ranks) {
  std::ranges::sort(ranks);
  std::string runs;
  for (size_t first = 0; first < ranks.size();) {
    size_t last = first;
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    append(runs, ", ", std::to_string(ranks[first]));
    if (last != first) runs += fmt::format("-{}", ranks[last]);
    first = last + 1;
  }
  return (ranks.size() == 1 ? "rank " : "ranks ") + runs;
}

void Meeting::enter(std::shared_ptr<const Ledger> ledger, uint64_t number, Declaration own) {
  ledger_ = std::move(ledger);
  number_ = number;
  own_ = std::move(own);
  entered_ = Clock::now();
  heard_[ledger_->rank] = {own_.terms, own_.traffic_with(ledger_->rank)};
  for (const auto& [member, heard] : heard_) is_disputed_ |= differs(member, heard);
}

void Meeting::hear(size_t member, const Terms& terms, Traffic with_this_rank) {
  const Heard& heard = heard_[member] = {terms, with_this_rank};
  is_disputed_ |= is_entered() && differs(member, heard);
}

bool Meeting::differs(size_t member, const Heard& heard) const {
  const auto is_at_issue = [&](const Subject& subject) {
    return subject.differs(own_.terms, heard.terms);
  };
  const Traffic own = own_.traffic_with(member);
  return std::ranges::any_of(kSubjects, is_at_issue) || own.sends != heard.with_this_rank.expects ||
         own.expects != heard.with_this_rank.sends;
}

std::vector<int> Meeting::absent() const {
  std::vector<int> ranks;
  for (size_t member = 0; member < ledger_->world_ranks.size(); ++member) {
    if (!heard_.contains(member)) ranks.push_back(ledger_->world_ranks[member]);
  }
  return ranks;
}

std::string Meeting::title() const {
  return fmt::format("{} {} {}", ledger_->before_number, number_, ledger_->after_number);
}

std::string Meeting::describe_dispute(const std::set<int>& finalized) const {
  const auto is_at_issue = [&](const Subject& subject) {
    return std::ranges::any_of(
        heard_, [&](const auto& entry) { return subject.differs(own_.terms, entry.second.terms); });
  };
  const auto* subject = is_disputed_ ? std::ranges::find_if(kSubjects, is_at_issue)  //
                                     : kSubjects.begin();
  if (subject == kSubjects.end()) {
    return fmt::format("the ranks disagree on the size in {}: in {}, {}", title(),
                       own_.terms.routine.text(), describe_traffic());
  }
  Parties parties;
  for (const auto& [member, heard] : heard_) {
    parties.add(ledger_->world_ranks[member], fmt::format("called {}{}", heard.terms.routine.text(),
                                                          subject->detail(heard.terms)));
  }
  for (const int rank : absent()) {
    parties.add(rank, finalized.contains(rank) ? "called MPI_Finalize" : "had not arrived");
  }
  return fmt::format("the ranks disagree on {} in {}: {}", subject->name, title(), parties.text());
}

std::string Meeting::describe_traffic() const {
  constexpr size_t kMostPairs = 4;
  std::string text;
  size_t pairs = 0;
  const auto compare = [&](size_t sender, int64_t sent, size_t receiver, int64_t expected) {
    if (sent == expected || ++pairs > kMostPairs) return;
    append(
        text, "; ",
        fmt::format("rank {} sends {} bytes to rank {}, which expects {}",
                    ledger_->world_ranks[sender], sent, ledger_->world_ranks[receiver], expected));
  };
  for (const auto& [member, heard] : heard_) {
    const Traffic own = own_.traffic_with(member);
    compare(ledger_->rank, own.sends, member, heard.with_this_rank.expects);
    if (member == ledger_->rank) continue;
    compare(member, heard.with_this_rank.sends, ledger_->rank, own.expects);
  }
  if (pairs > kMostPairs) text += fmt::format("; and so on for {} more", pairs - kMostPairs);
  return text;
}

std::string Meeting::describe_stall(std::chrono::seconds waited) const {
  return fmt::format("{} has waited {} s for {} in {}, {}",
                     name_ranks({ledger_->world_ranks[ledger_->rank]}), waited.count(),
                     name_ranks(absent()), own_.terms.routine.text(), title());
}

}  // namespace tutti::mpi
