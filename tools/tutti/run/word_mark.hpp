#pragma once

namespace tutti::cli {

// In front of each of tutti-rank's arguments.
constexpr char kWordMark = '+';

}  // namespace tutti::cli
