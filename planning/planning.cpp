#include "planning/planning.hpp"

#include <algorithm>
#include <filesystem>

#include "planning/cable_list.hpp"
#include "support/csv_output.hpp"
#include "support/log.hpp"
#include "support/output_folder.hpp"
#include "support/registry.hpp"
#include "support/spelling.hpp"
#include "support/warn_once.hpp"
#include "topologies/failures.hpp"
#include "topologies/format.hpp"
#include "topologies/load.hpp"

namespace weft::plan {
namespace {

void check(const PlanRequest& request) {
  const Requirements& needs = request.needs;
  if (needs.catalogue.empty())
    throw InputError("a plan needs a catalogue: give --catalogue, or \"catalogue\"");
  if (needs.hosts == 0 && request.proposal.empty())
    throw InputError("a plan needs a host count: give --hosts, or \"hosts\"");
  if (needs.grown_adapters() >= max_unicast_lid)
    throw InputError(fmt::format("{} adapters and their switches need more than the limit of {} LIDs",
                                 needs.grown_adapters(), max_unicast_lid));
  find_engine(needs.engine);
  for (const std::string& name : needs.families) find_registered(families(), name, "family");
  if (!request.out.empty()) make_folder(request.out);
}

std::vector<const Part*> switch_models(const Catalogue& catalogue, const Requirements& needs) {
  std::vector<const Part*> named;
  for (const std::string& name : needs.switches) {
    if (!named.emplace_back(catalogue.find(PartKind::Switch, name)))
      throw InputError(needs.catalogue,
                       fmt::format("no switch '{}'; {}", name, catalogue.suggestion(PartKind::Switch, name)));
  }
  std::vector<const Part*> models;
  for (const Part& part : catalogue.parts) {
    if (part.kind == PartKind::Switch && (named.empty() || std::ranges::count(named, &part) > 0))
      models.push_back(&part);
  }
  return models;
}

/// Bandwidth in Gb/s needs every cable's rate.
Fabric load_site(const std::string& source) {
  Fabric fabric = load_fabric(source);
  const auto unrated = std::ranges::count_if(
      fabric.cables(), [](const Cable& cable) { return data_rate_gbps(cable.rate) == 0; });
  if (unrated > 0)
    throw InputError(fabric.name(),
                     fmt::format("{} cables have no known rate; add a key such as :rate=HDR", unrated));
  return fabric;
}

std::vector<Candidate> list_candidates(const PlanRequest& request, const Catalogue& catalogue,
                                       const std::optional<Fabric>& site) {
  const Requirements& needs = request.needs;
  const std::vector<const Part*> models = switch_models(catalogue, needs);
  std::vector<Candidate> candidates;
  const auto add = [&](std::vector<Candidate> more) {
    std::ranges::move(more, std::back_inserter(candidates));
  };
  if (site) {
    add(expansions_in_place(*site, needs));
    for (const Part* model : models) add(expansions(*site, needs, *model));
    return candidates;
  }
  if (!request.proposal.empty()) {
    const Blueprint offered =
        read_proposal(read_text_file(request.proposal), catalogue, models, needs.adapters_per_host);
    const auto first = std::ranges::find_if(offered.nodes, &NodeOrder::model);
    const bool alike = std::all_of(first, offered.nodes.end(),
                                   [&](auto& node) { return !node.model || node.model == first->model; });
    candidates.push_back({std::string(proposal_family), std::filesystem::path(request.proposal).filename(),
                          alike ? first->model->name : "several", [offered] { return Blueprint(offered); }});
  }
  for (const Family& family : families()) {
    if (needs.hosts == 0 || (!needs.families.empty() && std::ranges::count(needs.families, family.name) == 0))
      continue;
    for (const Part* model : models) add(family.candidates(needs, *model));
  }
  return candidates;
}

void keep_only(const std::string& id, std::vector<Candidate>& candidates, std::vector<Design>& designs) {
  const auto found = std::ranges::find(designs, id, &Design::id);
  if (found == designs.end()) {
    std::vector<std::string_view> ids(designs.size());
    std::ranges::transform(designs, ids.begin(), &Design::id);
    throw InputError(fmt::format("there is no design '{}'; {}", id, suggest(id, ids)));
  }
  candidates = {candidates[found - designs.begin()]};
  designs = {*found};
}

std::string parts_list(const Bill& bill, const Catalogue& catalogue) {
  std::string text = csv_line({"kind", "name", "count", "unit_price", "cost", "growth_count", "growth_cost",
                               "unit_watts", "currency", "note"});
  for (const auto& [part, count, for_growth] : bill.parts) {
    const auto money = [price = part.price](std::size_t times) {
      return fmt::format("{:.2f}", price * static_cast<double>(times));
    };
    text +=
        csv_line({std::string(part_kind_names.at(raw(part.kind))), part.name, std::to_string(count), money(1),
                  money(count), std::to_string(for_growth), money(for_growth), fmt::format("{}", part.watts),
                  catalogue.currency, catalogue.illustrative ? "illustrative price" : ""});
  }
  return text;
}

/// The machine as it is delivered, before it grows.
Fabric delivered(const Blueprint& blueprint, const Design& design) {
  std::vector<CableId> later;
  for (const CableId id : blueprint.cables.ids()) {
    if (blueprint.cables[id].work == Work::Growth) later.push_back(id);
  }
  FabricDraft draft = without(blueprint.fabric, {}, later).draft();
  draft.name = design.id;
  return Fabric(std::move(draft));
}

std::vector<std::string> write_design(const PlanRequest& request, const Catalogue& catalogue,
                                      const Candidate& candidate, const Design& design) {
  const Blueprint blueprint = candidate.build();
  const Costing costing = cost(blueprint, catalogue, request.needs.racks);
  write_files(request.out, {{paper_names[0], parts_list(costing.bill, catalogue)},
                            {paper_names[1], write_cable_list(blueprint, costing)},
                            {paper_names[2], formats::write_fabric(delivered(blueprint, design), "json")}});
  std::vector<std::string> paths(paper_names.size());
  std::ranges::transform(paper_names, paths.begin(),
                         [&](const char* name) { return request.out + '/' + name; });
  return paths;
}

}  // namespace

Plan make_plan(const PlanRequest& request) {
  check(request);
  const WarnOnce warn_once;
  const Catalogue catalogue = read_catalogue(read_text_file(request.needs.catalogue));
  const auto site = request.expand.empty() ? std::nullopt : std::optional(load_site(request.expand));
  std::vector<Candidate> candidates = list_candidates(request, catalogue, site);
  if (candidates.empty())
    throw JobFailure("none of these families holds so many adapters with these switches");
  std::vector<Design> designs = name_designs(candidates);
  if (!request.choose.empty()) keep_only(request.choose, candidates, designs);
  search(candidates, request.needs, catalogue, request.exhaustive || candidates.size() == 1, designs);

  Plan plan{request.needs, catalogue.currency, catalogue.illustrative, designs};
  if (site) plan.today = measure(*site, request.needs);
  std::ranges::stable_sort(plan.designs, {}, [](const Design& design) {
    return std::pair(!design.bill, design.bill ? design.bill->cost : 0);
  });
  const bool given = !request.choose.empty() || !request.proposal.empty();
  const auto chosen = given ? std::ranges::find(plan.designs, designs.front().id, &Design::id)
                            : std::ranges::find(plan.designs, Standing::Front, &Design::standing);
  if (chosen != plan.designs.end()) plan.chosen = chosen - plan.designs.begin();
  if (request.out.empty()) return plan;
  if (plan.chosen && chosen->bill) {
    const auto index = std::ranges::find(designs, chosen->id, &Design::id) - designs.begin();
    plan.written = write_design(request, catalogue, candidates[index], *chosen);
  } else {
    warn(fmt::format("nothing is written to {}: there is no design to build", request.out));
  }
  return plan;
}

}  // namespace weft::plan
