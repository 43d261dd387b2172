// One random collective: every member's buffers, and what they must hold afterwards.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/runtime/support/team_checks.hpp"

namespace tutti::test {

using Bytes = std::vector<std::byte>;

class TeamCall {
 public:
  TeamCall(const TeamTrial& trial, uint32_t members, std::mt19937_64& random);
  TeamCall(const TeamCall&) = delete;
  TeamCall& operator=(const TeamCall&) = delete;
  ~TeamCall();

  const host::Collective& collective(uint32_t rank) const;
  CollectiveKind kind() const { return common_.kind; }
  std::string describe() const;

  // What is wrong with a member's buffers, or nothing. It then spoils them, as a program may.
  std::string finish(uint32_t rank);

 private:
  struct Member;

  void choose_sizes(const TeamTrial& trial, std::mt19937_64& random);
  void lay_out(uint32_t rank, const TeamTrial& trial, std::mt19937_64& random);
  size_t size(uint32_t from, uint32_t to) const { return sizes_[from * count_ + to]; }
  Bytes folded(uint32_t members, uint32_t block) const;
  std::vector<Bytes> result(uint32_t rank) const;

  uint32_t count_;
  host::Collective common_;
  TestFold fold_ = TestFold::kWordSum;
  std::vector<size_t> sizes_;  // Of what each member has for each.
  std::vector<std::unique_ptr<Member>> members_;
  Bytes first_result_;  // Of an allreduce.
};

}  // namespace tutti::test
