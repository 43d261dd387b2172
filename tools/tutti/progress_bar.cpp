#include "tools/tutti/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace tutti::cli {

ProgressBar::ProgressBar(bool speaks, bool forced)
    : shows_(speaks && (forced || isatty(STDERR_FILENO) != 0)) {}

ProgressBar::~ProgressBar() {
  if (shows_ && begun_ != 0) std::fputs("\r\033[K", stderr);
}

void ProgressBar::advance(std::string_view label) {
  constexpr size_t kWidth = 24;
  total_ = std::max(total_, begun_ + 1);
  const std::string bar(kWidth * begun_++ / total_, '#');
  if (shows_) fmt::print(stderr, "\r[{:.<{}}] {}/{} {}\033[K", bar, kWidth, begun_, total_, label);
}

}  // namespace tutti::cli
