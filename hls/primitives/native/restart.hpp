#pragma once

#include "hls/primitives/native/scheduler.hpp"

namespace tutti {
namespace hls {

class Restart {
 public:
  Restart() { scheduler_->add_restart(this); }

  void request() { scheduler_->request_restart(); }

 private:
  Scheduler* scheduler_ = &Scheduler::current();
};

}  // namespace hls
}  // namespace tutti
