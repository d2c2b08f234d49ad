// What a search has found is inside what was searched.
// { dg-require-effective-target c++20 }
// { dg-options "-O2 -std=c++20 -D_GLIBCXX_ASSERTIONS -fno-partial-inlining" }
#include <algorithm>
#include <span>
#include <string_view>

int value_for(std::span<const int> keys, std::span<const int> values, int key) {
  if (keys.size() != values.size() || keys.size() > 100000)
    return -2;
  const auto found = std::find(keys.begin(), keys.end(), key);
  if (found == keys.end())
    return -1;
  return values[found - keys.begin()]; // { dg-optimized {removed a test: .* < values.size\(\) always holds} "" { target gcc12 } }
}

std::string_view after_colon(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon == line.npos ? line : line.substr(colon + 1); // { dg-optimized {removed a test: .* <= line.size\(\) always holds} }
}

std::string_view past_the_end(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon == line.npos ? line : line.substr(colon + 2); // { dg-bogus {removed a test: .* <= line.size} }
}
