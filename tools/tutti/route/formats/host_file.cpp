#include "tools/tutti/route/formats/host_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "collectives/input_error.hpp"
#include "tools/tutti/route/formats/text.hpp"

namespace tutti::route {
namespace {

constexpr size_t kMostEntries = 1'000'000;
constexpr size_t kMostBytes = 64 << 20;
constexpr ptrdiff_t kMostBrackets = 8;

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Space and commas part words, except in brackets and around '='. A setting keeps its commas, as in
// binding=user:0,1.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  bool in_range = false;
  bool in_setting = false;
  bool parted = true;
  for (const char letter : line) {
    const bool is_space = letter == ' ' || letter == '\t';
    if (is_space || (letter == ',' && !in_range && !in_setting)) {
      parted |= !in_range && !(in_setting && words.back().ends_with('='));
      continue;
    }
    if (words.empty() || (parted && letter != '=')) {
      words.emplace_back();
      in_setting = false;
    }
    words.back() += letter;
    parted = false;
    in_setting |= letter == '=';
    in_range = letter == '[' || (in_range && letter != ']');
  }
  return words;
}

class Reader {
 public:
  void read(std::string_view line, size_t number) {
    line_ = number;
    const std::vector<std::string> words = words_of(line.substr(0, line.find('#')));
    for (size_t next = 0; next < words.size();) {
      const std::string& host = words[next++];
      if (is_setting(host)) throw InputError("expected a host before '" + clean_name(host) + "'");
      std::string settings;
      while (next < words.size() && is_setting(words[next])) settings += " " + words[next++];
      if (std::ranges::count(host, '[') > kMostBrackets) {
        throw InputError(
            fmt::format("a name may have at most {} pairs of brackets", kMostBrackets));
      }
      expand("", host, settings);
    }
  }

  std::vector<HostEntry> entries;

 private:
  static bool is_setting(const std::string& word) {
    return word.find('=') != std::string::npos || is_number(word);
  }

  void expand(const std::string& done, std::string_view pattern, const std::string& settings) {
    const size_t open = pattern.find('[');
    const size_t close = pattern.find(']');
    if (open == close) return add(done + std::string(pattern), settings);
    if (close == std::string_view::npos || close < open) {
      throw InputError("the brackets do not match; is the file cut off?");
    }
    const std::string_view list = pattern.substr(open + 1, close - open - 1);
    for (size_t start = 0; start <= list.size();) {
      const std::string_view range = list.substr(start, list.find(',', start) - start);
      start += range.size() + 1;
      const std::string_view from = range.substr(0, range.find('-'));
      const std::string_view to = from == range ? from : range.substr(from.size() + 1);
      const std::optional<uint64_t> first = Cursor(from).take_number();
      const std::optional<uint64_t> last = Cursor(to).take_number();
      if (!is_number(from) || !is_number(to) || !first || !last || *first > *last) {
        throw InputError("'" + clean_name(range) + "' is not a number or a rising range of them");
      }
      for (uint64_t offset = 0; offset <= *last - *first; ++offset) {
        expand(
            fmt::format("{}{}{:0{}}", done, pattern.substr(0, open), *first + offset, from.size()),
            pattern.substr(close + 1), settings);
      }
    }
  }

  void add(const std::string& word, const std::string& settings) {
    bytes_ += word.size() + settings.size();
    if (entries.size() == kMostEntries || bytes_ > kMostBytes) {
      throw InputError(
          fmt::format("written out, a host file may have at most {} entries and {} MiB",
                      kMostEntries, kMostBytes >> 20));
    }
    std::string name = clean_name(word.substr(0, word.find(':')));
    name.erase(0, name.find('@') + 1);
    if (name.empty()) throw InputError("expected a host in '" + clean_name(word) + "'");
    entries.push_back({line_, std::move(name), word + settings});
  }

  size_t line_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

std::vector<HostEntry> parse_host_file(std::string_view text) {
  Reader reader;
  for_each_line(text, [&](std::string_view line, size_t number) { reader.read(line, number); });
  if (reader.entries.empty()) throw InputError("it names no host");
  return std::move(reader.entries);
}

}  // namespace tutti::route
