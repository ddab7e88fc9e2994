#include "treesel/core/version.hpp"

namespace treesel {

std::string_view version() { return TREESEL_VERSION; }

}  // namespace treesel
