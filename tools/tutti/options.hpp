#pragma once

#include "collectives/sizes.hpp"
