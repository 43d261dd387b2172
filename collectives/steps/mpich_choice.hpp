#pragma once

#include "collectives/steps/catalogue.hpp"

namespace tutti::steps {

// By the thresholds that Thakur, Rabenseifner and Gropp gave MPICH. Equal on all ranks of a call.
const Algorithm& mpich_choice(const Problem& problem);

}  // namespace tutti::steps
