#pragma once

#include <cstddef>
#include <string_view>

namespace tutti::cli {

// One line of standard error, rewritten in place, and cleared at the end.
class ProgressBar {
 public:
  // It shows if this process speaks, and either standard error is a terminal or it is `forced`.
  ProgressBar(bool speaks, bool forced);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void expect(size_t steps) { total_ = steps; }
  // As the next step begins.
  void advance(std::string_view label);

 private:
  bool shows_;
  size_t begun_ = 0;
  size_t total_ = 1;
};

}  // namespace tutti::cli
