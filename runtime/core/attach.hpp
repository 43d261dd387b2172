// The steps of start-up that all ranks take together, with one outcome.
#pragma once

#include <filesystem>
#include <memory>

#include "runtime/core/card_path.hpp"
#include "runtime/core/job.hpp"
#include "runtime/core/settings.hpp"
#include "runtime/core/statistics.hpp"

namespace tutti::core {

// Rank 0's, because a launcher need not pass variables to other hosts. Bad ones throw the same
// InputError on every rank.
Settings agree_on_settings(Job& job);

struct Cards {
  bool exist = false;
  std::unique_ptr<CardPath> own;  // The first rank of each card has it.
};

// The job gets all its cards, or none and rank 0 says why. `simulator` is the program to start if
// the settings ask for it. Throws the same InputError on every rank.
Cards attach_cards(Job& job, const Settings& settings, const std::filesystem::path& simulator,
                   Statistics& statistics);

}  // namespace tutti::core
