#include "treesel/core/names.hpp"

#include <fmt/ranges.h>

#include <map>
#include <optional>

#include "treesel/core/error.hpp"
#include "treesel/core/scan.hpp"
#include "treesel/core/text.hpp"

namespace treesel {
namespace {

/// Which characters count as an underscore.
enum class Fold { nothing, spaces, punctuation };

/// Which side is cut to its first word. Never both: Macaca fuscata is not Macaca mulatta.
enum class Cut { neither, taxa, names };

/// One way in which programs rewrite names.
struct Respelling {
  bool reversed;  ///< MAFFT's --adjustdirection puts _R_ before the sequences that it turned round.
  Cut cut;
  Fold fold;

  std::string stem(std::string_view name, Cut side) const {
    if (reversed && name.starts_with("_R_")) name.remove_prefix(3);
    if (cut == side) name = take_word(name);
    // Programs that replace punctuation write an underscore for each byte of an accent.
    if (fold == Fold::punctuation) return std::string(name);
    return fold == Fold::nothing ? printable(composed(name)) : composed(name);
  }

  std::string_view description() const {
    if (reversed) return "without MAFFT's _R_ prefix";
    if (cut != Cut::neither) return "by the first word";
    if (fold == Fold::nothing) return "with accents or control characters spelled otherwise";
    return fold == Fold::spaces ? "with '_' for a space" : "with '_' for punctuation";
  }
};

std::string folded(std::string name, Fold fold) {
  for (char& c : name) {
    if (fold == Fold::spaces ? is_blank(c) : fold == Fold::punctuation && !is_letter(c) && !is_digit(c)) c = '_';
  }
  return name;
}

/// Whether two names that fold alike differ only where one has an underscore: A-1 may be A_1, but is not A.1.
bool differ_by_underscores(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return x == y || x == '_' || y == '_'; });
}

class Matcher {
 public:
  Matcher(std::span<const std::string> names, const Taxa& taxa) : names_(names), taxa_(taxa), taken_(taxa.size()) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      matches_.push_back(taxa.find(names[i]).value_or(kNoTaxon));
      if (matches_.back() == kNoTaxon) {
        inexact_names_.push_back(i);
      } else {
        taken_[matches_.back()] = true;
      }
    }
    for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
      if (!taken_[taxon]) inexact_taxa_.push_back(taxon);
    }
    possible_ = std::min(inexact_names_.size(), inexact_taxa_.size());
  }

  /// Rivals that an earlier respelling has matched still count against a pair being one to one.
  void apply(const Respelling& respelling) {
    if (possible_ == 0) return;
    struct Claims {
      std::size_t names = 0;
      std::size_t taxa = 0;
      std::size_t name = 0;
      TaxonId taxon = kNoTaxon;
    };
    Taxa keys;
    std::vector<Claims> claims;
    const auto claims_on = [&](std::string_view name, Cut side) -> Claims& {
      const std::string key = folded(respelling.stem(name, side), respelling.fold);
      return keys.add(key) ? claims.emplace_back() : claims[keys.find(key).value_or(0)];
    };
    for (const std::size_t name : inexact_names_) {
      Claims& on_key = claims_on(names_[name], Cut::names);
      ++on_key.names;
      on_key.name = name;
    }
    for (const TaxonId taxon : inexact_taxa_) {
      Claims& on_key = claims_on(taxa_.name(taxon), Cut::taxa);
      ++on_key.taxa;
      on_key.taxon = taxon;
    }
    for (const Claims& on_key : claims) {
      if (on_key.names == 1 && on_key.taxa == 1) pair_up(on_key.name, on_key.taxon, respelling);
    }
  }

  NameMatch finish() && {
    std::vector<std::string> parts;
    for (const auto& [how, count] : counts_) parts.push_back(fmt::format("{} {}", counted(count, "name"), how));
    return {std::move(matches_), parts.empty() ? "" : fmt::format("matched {}", fmt::join(parts, ", "))};
  }

 private:
  void pair_up(std::size_t name, TaxonId taxon, const Respelling& respelling) {
    if (matches_[name] != kNoTaxon || taken_[taxon]) return;
    if (!differ_by_underscores(respelling.stem(names_[name], Cut::names),
                               respelling.stem(taxa_.name(taxon), Cut::taxa))) {
      return;
    }
    matches_[name] = taxon;
    taken_[taxon] = true;
    --possible_;
    ++counts_[respelling.description()];
  }

  std::span<const std::string> names_;
  const Taxa& taxa_;
  std::vector<TaxonId> matches_;
  std::vector<bool> taken_;
  std::vector<std::size_t> inexact_names_;
  std::vector<TaxonId> inexact_taxa_;
  std::size_t possible_;  ///< The most pairs that can still be made.
  std::map<std::string_view, std::size_t> counts_;
};

/// From 0 to 1: how much of two names their common start and end cover, whatever the case and the punctuation.
/// One slip of the hand, or a name cut short, leaves it high.
double likeness(std::string_view a, std::string_view b) {
  const auto plain = [](char c) { return is_letter(c) || is_digit(c) || (c & 0x80) != 0 ? to_lower(c) : '_'; };
  const std::size_t shorter = std::min(a.size(), b.size());
  std::size_t start = 0;
  while (start < shorter && plain(a[start]) == plain(b[start])) ++start;
  std::size_t end = 0;
  while (start + end < shorter && plain(a[a.size() - 1 - end]) == plain(b[b.size() - 1 - end])) ++end;
  return 2.0 * static_cast<double>(start + end) / static_cast<double>(a.size() + b.size() + 1);
}

std::optional<std::string_view> nearest(std::string_view name, std::span<const std::string> candidates) {
  double best = 0.45;
  std::optional<std::string_view> found;
  for (const std::string& candidate : candidates) {
    if (const double score = likeness(name, candidate); score > best) {
      best = score;
      found = candidate;
    }
  }
  return found;
}

}  // namespace

NameMatch match_names(std::span<const std::string> names, const Taxa& taxa) {
  Matcher matcher(names, taxa);
  for (const bool reversed : {false, true}) {
    for (const Cut cut : {Cut::neither, Cut::taxa, Cut::names}) {
      for (const Fold fold : {Fold::nothing, Fold::spaces, Fold::punctuation}) matcher.apply({reversed, cut, fold});
    }
  }
  return std::move(matcher).finish();
}

TaxonId find_taxon(const Taxa& taxa, std::string_view name, std::string_view what) {
  const TaxonId taxon = match_names(std::array{std::string(name)}, taxa).taxa.front();
  if (taxon != kNoTaxon) return taxon;
  const auto near = nearest(name, taxa.names());
  throw Error("{}: no taxon is named '{}'; {}", what, printable(name),
              near ? fmt::format("did you mean '{}'?", printable(*near)) : "the taxa are " + some_of(taxa.names()));
}

std::pair<Unmatched, Unmatched> unmatched(std::span<const std::string> names, std::string_view names_side,
                                          const Taxa& taxa, std::string_view taxa_side,
                                          std::span<const TaxonId> matches) {
  std::pair<Unmatched, Unmatched> sides{{names_side, {}}, {taxa_side, {}}};
  std::vector<bool> taken(taxa.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (matches[i] == kNoTaxon) {
      sides.first.names.push_back(names[i]);
    } else {
      taken[matches[i]] = true;
    }
  }
  for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
    if (!taken[taxon]) sides.second.names.push_back(taxa.name(taxon));
  }
  return sides;
}

std::string describe_mismatch(const Unmatched& first, const Unmatched& second) {
  constexpr std::size_t kShown = 8;
  std::string text;
  for (const Unmatched* side : {&first, &second}) {
    if (side->names.empty()) continue;
    text += fmt::format("\n  only in {} ({}): {}", side->side, side->names.size(), some_of(side->names, kShown));
  }
  for (const std::string& name : std::span(first.names).first(std::min(kShown, first.names.size()))) {
    if (const auto near = nearest(name, second.names)) {
      text += fmt::format("\n  near miss: is '{}' meant to be '{}'?", printable(name), printable(*near));
    }
  }
  return text;
}

}  // namespace treesel
