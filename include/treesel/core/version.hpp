#pragma once

#include <string_view>

namespace treesel {

std::string_view version();

}  // namespace treesel
