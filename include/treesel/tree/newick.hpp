#pragma once

#include <string>
#include <string_view>

#include "treesel/tree/tree.hpp"

namespace treesel {

/// The one tree in `text`. Tips are looked up in `taxa` by their exact spelling, and added if they are new.
Tree parse_newick(std::string_view text, Taxa& taxa);

/// The tree up to its ';', with no newline. Names are quoted where they must be, and lengths keep ten digits.
std::string to_newick(const Tree& tree, const Taxa& taxa, std::string_view root_label = {});

}  // namespace treesel
