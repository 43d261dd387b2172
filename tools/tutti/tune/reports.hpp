// What `tutti model` and `tutti tune` print.
#pragma once

#include <string>

#include "tools/tutti/tune/study.hpp"
#include "tools/tutti/tune/tuner.hpp"

namespace tutti::tune {

std::string as_text(const Study& study, const Stand& stand);
std::string as_json(const Study& study, const Stand& stand);

std::string as_text(const Tuning& tuning, const Stand& stand, const std::string& file);
std::string as_json(const Tuning& tuning, const Stand& stand, const std::string& file);

}  // namespace tutti::tune
