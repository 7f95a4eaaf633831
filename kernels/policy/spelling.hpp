#pragma once

#include <string>
#include <string_view>

namespace cryptosweep::policy {

/// A name as a reader sees it, to tell which names may be typos for each other.
class Spelling {
 public:
  explicit Spelling(std::string_view name);

  /// Whether the names differ at most in letter case, accents, and what stands between their words.
  bool is_alike(const Spelling& other) const { return letters_ == other.letters_; }
  /// Whether, in a word of five letters or more, one letter is added, lost, changed, or swapped with the next.
  bool is_near(const Spelling& other) const;

 private:
  std::u32string letters_;
  std::u32string words_;  ///< with a space between two, and each digit as a word
};

}  // namespace cryptosweep::policy
