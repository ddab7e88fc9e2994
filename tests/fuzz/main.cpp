#include "fuzz.hpp"
#include "treesel/core/log.hpp"
#include "treesel/core/parallel.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  treesel::log::set_level(treesel::log::Level::error);
  treesel::set_thread_count(1);
  try {
    treesel::fuzz::read({reinterpret_cast<const char*>(data), size});
  } catch (const treesel::Error&) {
    return 0;
  }
  return 0;
}
