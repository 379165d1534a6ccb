#include "planning/planning.hpp"

#include <algorithm>
#include <filesystem>

#include "planning/cabling.hpp"
#include "planning/expansion.hpp"
#include "planning/families.hpp"
#include "planning/floor.hpp"
#include "planning/proposal.hpp"
#include "planning/site.hpp"
#include "support/log.hpp"
#include "support/registry.hpp"
#include "support/warn_once.hpp"
#include "topologies/load.hpp"

namespace weft::plan {
namespace {

constexpr std::size_t max_designs = 20'000;

void check(const PlanRequest& request) {
  const Requirements& needs = request.needs;
  if (needs.catalogues.empty())
    throw InputError("a plan needs a catalogue: give --catalogue, or \"catalogue\"");
  check_requirements(needs);
  if (needs.adapters() == 0 && request.proposal.empty())
    throw InputError("a plan needs a host count: give --hosts, or \"hosts\"");
  for (const Phase& phase : needs.later_phases) {
    if (needs.ownership.years > 0 && phase.year >= needs.ownership.years)
      warn(fmt::format("the purchase of year {} counts in the cost, but the term has ended by then",
                       phase.year));
  }
  find_engine(needs.engine);
  for (const std::string& name : needs.families) find_registered(families(), name, "family");
  if (!request.out.empty()) make_folder(request.out);
}

/// Throws InputError unless each of the names is a part of that kind in some catalogue.
void require_parts(const std::vector<Catalogue>& catalogues, PartKind kind,
                   const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name.empty() ||
        std::ranges::any_of(catalogues, [&](const Catalogue& one) { return one.find(kind, name); }))
      continue;
    throw InputError(catalogues[0].file, fmt::format("no {} '{}'; {}", part_kind_names.at(raw(kind)), name,
                                                     catalogues[0].suggestion({kind}, name)));
  }
}

std::vector<Catalogue> read_catalogues(const Requirements& needs, const HeadingMap& headings) {
  std::vector<Catalogue> all;
  for (const std::string& path : needs.catalogues) {
    Catalogue catalogue = read_catalogue(read_text_file(path), headings);
    for (const Catalogue& earlier : all) {
      if (!same_currency(earlier.currency, catalogue.currency))
        throw InputError(path, fmt::format("its prices are in {}, but those of {} are in {}",
                                           catalogue.currency, earlier.file, earlier.currency));
    }
    all.push_back(std::move(catalogue));
  }
  require_parts(all, PartKind::Switch, needs.switches);
  for (const HostGroup& group : needs.groups) require_parts(all, PartKind::Adapter, {group.adapter});
  return all;
}

std::vector<const Part*> switch_models(const Catalogue& catalogue, const Requirements& needs) {
  std::vector<const Part*> models = catalogue.all(PartKind::Switch);
  std::erase_if(models, [&](const Part* model) {
    const auto names_it = [&](const std::string& name) {
      return catalogue.find(PartKind::Switch, name) == model;
    };
    return !needs.switches.empty() && std::ranges::none_of(needs.switches, names_it);
  });
  return models;
}

/// Bandwidth in Gb/s needs every cable's rate.
Fabric load_site(const std::string& source) {
  Fabric fabric = load_infiniband(source);
  const auto unrated = std::ranges::count_if(
      fabric.cables(), [](const Cable& cable) { return data_rate_gbps(cable.rate) == 0; });
  if (unrated > 0)
    throw InputError(fabric.name(),
                     fmt::format("{} cables have no known rate; add a key such as :rate=HDR", unrated));
  return fabric;
}

/// It is priced from the catalogue that has most of its parts.
Candidate offered_candidate(const PlanRequest& request, const std::vector<Catalogue>& catalogues,
                            const HeadingMap& headings) {
  ErrorList errors;
  const auto list = formats::read_cable_list(read_text_file(request.proposal), headings, errors);
  if (!list)
    throw InputError(request.proposal, missing_headings(headings.applied_to(formats::cable_list_columns())));
  const auto known_names = [&](const Catalogue& catalogue) {
    return std::pair(std::ranges::count_if(
                         list->devices,
                         [&](const auto& device) { return catalogue.find(PartKind::Switch, device.model); }),
                     std::ranges::count_if(list->cables, [&](const auto& cable) {
                       return catalogue.find(PartKind::Cable, cable.part) ||
                              catalogue.find(PartKind::Fibre, cable.part);
                     }));
  };
  const Catalogue& catalogue = *std::ranges::max_element(catalogues, {}, known_names);
  const Blueprint offered =
      read_proposal(*list, errors, catalogue, switch_models(catalogue, request.needs), request.needs);
  std::set<std::string> models;
  for (const NodeId id : offered.devices.ids()) {
    if (offered.is_switch(id)) models.insert(offered.devices[id].model->name);
  }
  return {.family = std::string(proposal_family),
          .shape = std::filesystem::path(request.proposal).filename(),
          .model = models.size() == 1 ? *models.begin() : "several",
          .build = [offered] { return Blueprint(offered); },
          .catalogue = catalogue.file};
}

/// Spines may be faster than their leaves only where the catalogue says what plugs into them.
bool may_sit_above(const Part& upper, const Part& leaf) {
  return &upper != &leaf && upper.protocol == leaf.protocol && upper.rate.width == leaf.rate.width &&
         (upper.rate == leaf.rate ||
          (upper.rate.speed > leaf.rate.speed && upper.connector.bits != 0 && leaf.connector.bits != 0));
}

/// Within a family, designs of one model come before those of two.
std::vector<Candidate> list_candidates(const Requirements& needs, const std::vector<Catalogue>& catalogues,
                                       const std::optional<Fabric>& site) {
  std::vector<Candidate> candidates;
  for (const Catalogue& catalogue : catalogues) {
    const auto add = [&](std::vector<Candidate> more) {
      for (Candidate& candidate : more)
        candidates.emplace_back(std::move(candidate)).catalogue = catalogue.file;
      if (candidates.size() > max_designs)
        throw InputError(fmt::format("more than the limit of {} designs; name some --switches or --families",
                                     max_designs));
    };
    const std::vector<const Part*> models = switch_models(catalogue, needs);
    if (site) add(expansions(*site, needs, catalogue, models));
    for (const Family& family : site ? std::span<const Family>() : families()) {
      if (!needs.families.empty() && std::ranges::count(needs.families, family.name) == 0) continue;
      for (const Part* model : models) add(family.candidates({needs, catalogue, *model, *model}));
      for (const Part* leaf : models) {
        for (const Part* upper : models) {
          if (family.has_upper_levels && may_sit_above(*upper, *leaf))
            add(family.candidates({needs, catalogue, *leaf, *upper}));
        }
      }
    }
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

std::vector<std::string> write_design(const std::string& folder, const Candidate& candidate,
                                      const Design& design) {
  Blueprint blueprint = candidate.build();
  lay_out(blueprint);
  choose_parts(blueprint);
  return write_papers(folder, papers_of(blueprint, *design.bill, design.id));
}

}  // namespace

Plan make_plan(const PlanRequest& request) {
  check(request);
  const WarnOnce warn_once;
  const Requirements& needs = request.needs;
  std::vector<CsvColumn> columns = catalogue_columns();
  std::ranges::move(formats::cable_list_columns(), std::back_inserter(columns));
  const HeadingMap headings(needs.columns, columns);
  const std::vector<Catalogue> catalogues = read_catalogues(needs, headings);
  const auto site = request.expand.empty() ? std::nullopt : std::optional(load_site(request.expand));
  std::vector<Candidate> candidates;
  if (!request.proposal.empty()) candidates.push_back(offered_candidate(request, catalogues, headings));
  if (needs.adapters() > 0)
    std::ranges::move(list_candidates(needs, catalogues, site), std::back_inserter(candidates));
  if (candidates.empty() && site)
    throw JobFailure(fmt::format("the catalogue has no {} switch to add to this fabric",
                                 protocol_of(*site) == Protocol::Ethernet ? "Ethernet" : "InfiniBand"));
  if (candidates.empty())
    throw JobFailure("none of these families holds so many adapters with these switches");
  std::vector<Design> designs = name_designs(candidates);
  if (!request.choose.empty()) keep_only(request.choose, candidates, designs);
  search(candidates, needs,
         request.exhaustive || candidates.size() == 1 ? Effort::Exhaustive
         : request.exact                              ? Effort::Exact
                                                      : Effort::Quick,
         designs);

  Plan plan{.needs = needs, .designs = designs};
  for (const Catalogue& catalogue : catalogues) {
    if (plan.currency.empty()) plan.currency = catalogue.currency;
    plan.illustrative = plan.illustrative || catalogue.illustrative;
  }
  if (site) {
    const Catalogue& catalogue = *std::ranges::find(catalogues, candidates[0].catalogue, &Catalogue::file);
    plan.today = measure(
        *site, needs, {.forwarding = site_of(*site, catalogue, needs).forwarding(needs), .is_early = true});
  }
  std::ranges::stable_sort(plan.designs, {}, [](const Design& design) {
    return std::pair(!design.bill, design.bill ? design.bill->total_cost() : 0);
  });
  const bool given = !request.choose.empty() || !request.proposal.empty();
  const auto chosen = given ? std::ranges::find(plan.designs, designs.front().id, &Design::id)
                            : std::ranges::find(plan.designs, Standing::Front, &Design::standing);
  if (chosen != plan.designs.end()) plan.chosen = chosen - plan.designs.begin();
  if (request.out.empty()) return plan;
  if (plan.chosen && chosen->bill) {
    const auto index = std::ranges::find(designs, chosen->id, &Design::id) - designs.begin();
    plan.written = write_design(request.out, candidates[index], *chosen);
    if (!chosen->problems.empty())
      warn(fmt::format("{} fails, so do not order from {}", chosen->id, request.out));
  } else {
    warn(fmt::format("nothing is written to {}: there is no design to build", request.out));
  }
  return plan;
}

}  // namespace weft::plan
