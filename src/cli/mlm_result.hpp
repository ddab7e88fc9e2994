// What `treesel mlm` found, as tables, JSON and a summary for the terminal.
#pragma once

#include <string>

#include "treesel/report/result.hpp"
#include "treesel/traits/description.hpp"
#include "treesel/traits/read_traits.hpp"
#include "treesel/traits/ward_mlm.hpp"

namespace treesel::cli {

/// The tables below refer to these three, which must outlive them.
struct MlmFindings {
  const TraitData& data;
  const TraitGroups& groups;
  const Description& description;
};

/// `taxon g5`: a table for `--labels`.
ResultTable label_table(const TraitTable& table, const TraitGroups& groups);

/// `taxon group p1 p2 ... can1 can2 ...`
ResultTable membership_table(const MlmFindings& findings);

/// The members of the JSON document, but for the memberships.
Json mlm_details(const MlmFindings& findings);

/// The groups and how they differ, then why there are that many. `basis` says where they come from.
std::string mlm_summary(const MlmFindings& findings, std::string_view basis);

/// Says on stderr how the columns were read and what was left out.
void log_reading(const TraitData& data);

}  // namespace treesel::cli
