// tutti-rank +PRELOAD +PROGRAM +ARGUMENT...
//
// What mpirun starts for each rank. mpirun acts on words such as `:` and `--mca` even among a
// program's arguments, so each word comes with a mark in front, which this takes off.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string>

#include "tools/tutti/run/keeper.hpp"
#include "tools/tutti/run/word_mark.hpp"
#include "tools/tutti/subcommand.hpp"

namespace {

void set_or_clear(const char* variable, const std::string& value) {
  if (value.empty()) {
    unsetenv(variable);
  } else {
    setenv(variable, value.c_str(), /*replace=*/1);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tutti::cli;
  const std::span<char*> words(argv + 1, argv + argc);
  const auto is_marked = [](const char* word) { return word[0] == kWordMark; };
  if (words.size() < 2 || !std::ranges::all_of(words, is_marked)) {
    std::fputs("tutti-rank is started by tutti run\n", stderr);
    return kExitBadInput;
  }
  for (char*& word : words) ++word;
  keep_rank();
  setenv("LD_PRELOAD", words[0], /*replace=*/1);

  // MPI_INFO_ENV shows these, and Open MPI's mpirun has filled them with our own command line.
  std::string arguments;
  for (const char* word : words.subspan(2))
    arguments += (arguments.empty() ? "" : " ") + std::string(word);
  const char* last_slash = std::strrchr(words[1], '/');
  set_or_clear("OMPI_COMMAND", last_slash == nullptr ? words[1] : last_slash + 1);
  set_or_clear("OMPI_ARGV", arguments);

  execvp(words[1], &words[1]);
  std::fprintf(stderr, "tutti: cannot run %s: %s\n", words[1], std::strerror(errno));
  return kExitBadInput;
}
