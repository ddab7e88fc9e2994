#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

#include "treesel/core/log.hpp"

int main(int argc, char** argv) {
  treesel::log::set_level(treesel::log::Level::error);
  return Catch::Session().run(argc, argv);
}
