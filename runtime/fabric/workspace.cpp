#include "runtime/fabric/workspace.hpp"

#include <utility>

namespace tutti::fabric {
namespace {

constexpr size_t kMostWrittenBytes = size_t{1} << 20;
constexpr size_t kMostIdleWorkspaces = 2;

size_t hash_of(const steps::Problem& problem) {
  size_t hash = 0;
  const auto mix = [&](size_t value) { hash = (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15; };
  for (const size_t value :
       {static_cast<size_t>(problem.kind), size_t{problem.ranks}, size_t{problem.rank},
        size_t{problem.root}, problem.count, problem.element_bytes,
        static_cast<size_t>(problem.commutes), static_cast<size_t>(problem.in_place)}) {
    mix(value);
  }
  for (const auto* blocks : {&problem.source_blocks, &problem.destination_blocks}) {
    for (const steps::Block& block : *blocks) {
      mix(block.offset);
      mix(block.count);
    }
  }
  return hash;
}

}  // namespace

const steps::StepList& Workspace::steps(const steps::Algorithm& algorithm,
                                        const steps::Problem& problem) {
  if (written_bytes_ > kMostWrittenBytes) {
    written_.clear();
    written_bytes_ = 0;
  }
  Written& written = written_[hash_of(problem)];
  if (written.algorithm != &algorithm || written.problem != problem) {
    written = {&algorithm, problem, algorithm.steps(problem)};
    const size_t blocks = problem.source_blocks.size() + problem.destination_blocks.size();
    written_bytes_ += sizeof written + written.list.steps.capacity() * sizeof(steps::Step) +
                      blocks * sizeof(steps::Block);
  }
  return written.list;
}

std::span<std::byte> Workspace::scratch(size_t bytes) {
  if (bytes > scratch_bytes_) {
    scratch_.reset();
    scratch_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
    scratch_bytes_ = bytes;
  }
  return {scratch_.get(), bytes};
}

std::span<Transfer> Workspace::transfers(size_t count) {
  if (count > transfers_.size()) transfers_ = std::vector<Transfer>(count);
  return {transfers_.data(), count};
}

std::unique_ptr<Workspace> Workspaces::take() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<Workspace>();
  std::unique_ptr<Workspace> workspace = std::move(idle_.back());
  idle_.pop_back();
  return workspace;
}

void Workspaces::give_back(std::unique_ptr<Workspace> workspace) {
  const std::lock_guard lock(mutex_);
  if (idle_.size() < kMostIdleWorkspaces) idle_.push_back(std::move(workspace));
}

}  // namespace tutti::fabric
