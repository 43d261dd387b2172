#include "runtime/core/paths.hpp"

namespace tutti::core {

Paths::Paths(Job& job, const Settings& settings, const std::filesystem::path& simulator,
             Statistics& statistics)
    : settings_(settings),
      hosts_(Hosts::discover(job, settings.ranks_per_card)),
      cards_(attach_cards(job, settings, simulator, statistics)) {}

std::string Paths::provider() const {
  return {};
}
bool Paths::wants_groups_prepared() const {
  return false;
}
void Paths::close() {}

GroupFacts Paths::facts_of(const host::Roster& /*roster*/) const {
  return {.has_cards = has_cards()};
}

host::Task Paths::form(Group& group, Path /*path*/) {
  return form_on_card(group);
}

host::Task Paths::form_on_card(Group& group) {
  std::optional<card::Group> formed;
  co_await card()->form(group.roster_, formed);
  group.facts_.refused_slot = !formed;
  if (!formed) co_return;
  group.on_card_ = std::make_unique<CardTeam>(*card(), std::move(*formed), settings_.alltoall);
  group.team(Path::kCard) = group.on_card_.get();
}

}  // namespace tutti::core
