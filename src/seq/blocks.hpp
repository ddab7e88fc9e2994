#pragma once

#include "seq/layout.hpp"

namespace treesel {

/// The rows of a format in which each block of sites gives the names again.
class NamedRows {
 public:
  NamedRows(Layout& layout, const Excerpt& text) : layout_(layout), text_(text) {}

  /// The row of this name, which is added if it is new.
  std::size_t row(std::string_view name, const char* position);

  /// Throws an `Error` if two rows had one name, and were taken for two blocks of one row.
  void finish() const;

 private:
  struct Mentions {
    std::size_t count;
    const char* second;
  };

  Layout& layout_;
  const Excerpt& text_;
  Taxa names_;
  std::vector<Mentions> mentions_;
};

}  // namespace treesel
