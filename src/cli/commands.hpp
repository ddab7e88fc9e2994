#pragma once

#include <CLI/CLI.hpp>

namespace treesel::cli {

/// Gives `app` the program's name, help and commands.
void define_program(CLI::App& app);

// Each of these adds one command, defined in the file of its name.
void add_score(CLI::App& parent);
void add_select(CLI::App& parent);
void add_cluster(CLI::App& parent);
void add_mlm(CLI::App& parent);
void add_dist(CLI::App& parent);
void add_build(CLI::App& parent);
void add_check(CLI::App& parent);
void add_simulate_sequences(CLI::App& parent);
void add_simulate_traits(CLI::App& parent);

}  // namespace treesel::cli
