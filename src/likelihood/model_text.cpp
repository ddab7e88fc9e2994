// Reading and writing model names. The grammar is that of IQ-TREE's manual, "Substitution Models".
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "treesel/core/error.hpp"
#include "treesel/core/text.hpp"
#include "treesel/likelihood/model.hpp"

namespace treesel {
namespace {

constexpr std::size_t kMaxCategories = 32;

struct Matrix {
  std::string_view name;
  std::string_view alias;
  Alphabet alphabet;
  std::size_t rates;
  bool counts_frequencies;
};

constexpr std::array<Matrix, 9> kMatrices = {{{"JC", "JC69", Alphabet::dna, 0, false},
                                              {"F81", "F81", Alphabet::dna, 0, true},
                                              {"K80", "K2P", Alphabet::dna, 1, false},
                                              {"HKY", "HKY85", Alphabet::dna, 1, true},
                                              {"SYM", "SYM", Alphabet::dna, 5, false},
                                              {"GTR", "GTR", Alphabet::dna, 5, true},
                                              {"LG", "LG", Alphabet::protein, 0, false},
                                              {"WAG", "WAG", Alphabet::protein, 0, false},
                                              {"JTT", "JTT", Alphabet::protein, 0, false}}};

/// A name, in capitals, and the numbers in the braces after it.
struct Part {
  std::string name;
  std::vector<double> numbers;
};

std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
    end = text.find_first_of(",/", begin);
    const std::string_view item = text.substr(begin, end - begin);
    double& number = numbers.emplace_back();
    const auto [stop, error] = std::from_chars(item.data(), item.data() + item.size(), number);
    if (error != std::errc() || stop != item.data() + item.size() || !std::isfinite(number)) {
      throw UsageError("'{}' is not a number", printable(item));
    }
  }
  return numbers;
}

std::vector<Part> split_parts(std::string_view spelled) {
  std::string text;
  for (const unsigned char letter : spelled) {
    if (letter != ' ') text += static_cast<char>(std::toupper(letter));
  }
  std::vector<Part> parts;
  for (std::size_t begin = 0, end = 0; end < text.size() || parts.empty(); begin = end + 1) {
    end = std::min(text.find_first_of("+{", begin), text.size());
    parts.push_back({text.substr(begin, end - begin), {}});
    if (end == text.size() || text[end] == '+') continue;
    const std::size_t close = text.find('}', end);
    if (close == std::string::npos) throw UsageError("a '{{' is never closed");
    parts.back().numbers = parse_numbers(std::string_view(text).substr(end + 1, close - end - 1));
    end = close + 1;
    if (end < text.size() && text[end] != '+') throw UsageError("expected '+' after '}}'");
  }
  return parts;
}

/// The part's numbers, fixed; or if it has none, `ordinary` ones to be fitted.
ModelTerm term_of(const Part& part, std::vector<double> ordinary, double least, double most) {
  if (part.numbers.empty()) return {std::move(ordinary), true};
  if (part.numbers.size() != ordinary.size()) {
    throw UsageError("{} takes {} in braces, not {}", part.name, counted(ordinary.size(), "number"),
                     part.numbers.size());
  }
  for (const double number : part.numbers) {
    if (number < least || number > most) throw UsageError("{} takes numbers from {} to {}", part.name, least, most);
  }
  return {part.numbers, false};
}

std::vector<double> equal_frequencies(Alphabet alphabet) {
  const std::size_t states = state_letters(alphabet).size();
  std::vector<double> frequencies(states, 1 / static_cast<double>(states));
  return frequencies;
}

ModelSpec spec_of_matrix(Part part) {
  const auto* matrix = std::find_if(kMatrices.begin(), kMatrices.end(), [&](const Matrix& known) {
    return part.name == known.name || part.name == known.alias;
  });
  if (matrix == kMatrices.end()) {
    throw UsageError("expected JC, F81, K80, HKY, SYM or GTR for DNA, or LG, WAG or JTT for protein");
  }
  if (matrix->rates == 5 && part.numbers.size() == 6) {  // The sixth rate, GT, is the unit of the others.
    const double unit = part.numbers.back();
    if (unit <= 0) throw UsageError("the last rate, GT, must be above 0");
    part.numbers.pop_back();
    for (double& rate : part.numbers) rate /= unit;
  }
  std::vector<double> ordinary(matrix->rates, 3);
  if (matrix->rates == 5) ordinary = {1, 3, 1, 1, 3};
  ModelSpec spec{.matrix = std::string(matrix->name),
                 .alphabet = matrix->alphabet,
                 .rates = term_of(part, ordinary, 0, 1e6),
                 .count_frequencies = matrix->counts_frequencies};
  if (spec.count_frequencies) spec.frequencies.values = equal_frequencies(spec.alphabet);
  return spec;
}

void set_frequencies(ModelSpec& spec, const Part& part) {
  spec.frequencies = term_of(part, equal_frequencies(spec.alphabet), 1e-6, 1);
  spec.count_frequencies = spec.frequencies.free && part.name != "FQ";
  spec.frequencies.free = spec.frequencies.free && part.name == "FO";
}

void set_gamma(ModelSpec& spec, const Part& part) {
  spec.categories = 4;
  const char* end = part.name.data() + part.name.size();
  if (part.name != "G") {
    const auto [stop, error] = std::from_chars(part.name.data() + 1, end, spec.categories);
    if (error != std::errc() || stop != end || spec.categories < 2 || spec.categories > kMaxCategories) {
      throw UsageError("+G takes from 2 to {} categories, as in +G4", kMaxCategories);
    }
  }
  spec.shape = term_of(part, {0.7}, 0.01, 1e4);
}

ModelSpec spec_of(const std::vector<Part>& parts) {
  ModelSpec spec = spec_of_matrix(parts.front());
  std::string seen;
  for (const Part& part : std::span(parts).subspan(1)) {
    if (part.name == "F" || part.name == "FO" || part.name == "FQ") {
      set_frequencies(spec, part);
    } else if (part.name == "I") {
      spec.invariant = term_of(part, {0.2}, 0, 0.9999);
    } else if (part.name.starts_with('G')) {
      set_gamma(spec, part);
    } else {
      throw UsageError("expected +F, +FO, +FQ, +I or +G, not '+{}'", printable(part.name));
    }
    if (seen.find(part.name[0]) != std::string::npos) throw UsageError("+{} is given twice", part.name[0]);
    seen += part.name[0];
  }
  return spec;
}

}  // namespace

ModelSpec parse_model(std::string_view text) {
  try {
    return spec_of(split_parts(text));
  } catch (const UsageError& error) {
    throw UsageError("model '{}': {}", printable(text), error.what());
  }
}

ModelSpec default_model(Alphabet alphabet) { return parse_model(alphabet == Alphabet::dna ? "GTR+F+G4" : "LG+G4"); }

std::string to_string(const ModelSpec& spec) {
  const auto spelled = [](std::string_view name, const ModelTerm& term) {
    return term.values.empty() ? std::string() : fmt::format("{}{{{:.6g}}}", name, fmt::join(term.values, ","));
  };
  return spec.matrix + spelled("", spec.rates) + spelled("+F", spec.frequencies) + spelled("+I", spec.invariant) +
         spelled(fmt::format("+G{}", spec.categories), spec.shape);
}

}  // namespace treesel
