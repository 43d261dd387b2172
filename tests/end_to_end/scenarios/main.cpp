#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>
#include <string>

#include "tests/end_to_end/scenarios/scenario.hpp"

namespace tutti::test {
namespace {

struct Entry {
  void (*body)();
  int thread_level;
};

std::map<std::string_view, Entry>& registry() {
  static std::map<std::string_view, Entry> entries;
  return entries;
}

}  // namespace

Scenario::Scenario(std::string_view name, void (*body)(), int thread_level) noexcept {
  registry()[name] = {body, thread_level};
}

void expect(bool holds, std::string_view what, Where where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: rank %d expected: %s\n", where.file_name(), where.line(), rank_in(),
               std::string(what).c_str());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

}  // namespace tutti::test

int main(int argc, char** argv) {
  using namespace tutti::test;
  std::vector<Entry> chosen;
  int thread_level = MPI_THREAD_SINGLE;
  for (const char* name : std::span(argv + 1, argv + argc)) {
    if (!registry().contains(name)) break;
    thread_level = std::max(thread_level, chosen.emplace_back(registry()[name]).thread_level);
  }
  if (chosen.empty() || std::ssize(chosen) != argc - 1) {
    std::fputs("usage: scenarios NAME...\n", stderr);
    return EXIT_FAILURE;
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, thread_level, &provided);
  expect(provided >= thread_level, "the thread level that was asked for");
  for (const Entry& entry : chosen) entry.body();
  MPI_Finalize();
}
