#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutti::cli {

// The file holds all of `text` afterwards, or is as it was. A symbolic link is followed. Throws
// InputError if the path cannot take a regular file, and std::runtime_error if writing fails.
void replace_file(const std::string& path, std::string_view text);

struct OutputFile {
  std::string path;
  std::string_view text;
};

// Likewise, and none is replaced until all have been written.
void replace_files(const std::vector<OutputFile>& files);

}  // namespace tutti::cli
