#include "report/text/traffic.hpp"

#include <nlohmann/json.hpp>

#include "report/text/document.hpp"
#include "report/text/route_trace.hpp"

namespace weft {
namespace {

const char* queues_key(traffic::Queues queues) { return queues == traffic::Queues::Fifo ? "fifo" : "voq"; }

std::string_view queues_text(traffic::Queues queues) {
  return queues == traffic::Queues::Fifo ? "first-in, first-out queues" : "virtual output queues";
}

bool all_arrived(const traffic::LoadPoint& point) { return point.drained() && point.lost == 0; }

Json load_point_json(const Fabric& fabric, const traffic::LoadPoint& point) {
  Json json{{"offered", point.offered},
            {"accepted", point.accepted},
            {"accepted_by_job", point.accepted_by_job},
            {"mean_latency_us", point.mean_latency_us},
            {"median_latency_us", point.median_latency_us},
            {"p99_latency_us", point.p99_latency_us},
            {"delivered", point.delivered},
            {"lost", point.lost},
            {"stuck", point.stuck},
            {"hops", point.hops},
            {"busiest_link", link_json(fabric, point.busiest_port)},
            {"deadlock", nullptr}};
  json["busiest_link"].update({{"use", point.busiest_use}, {"lane_shares", point.lane_shares}});
  if (!point.deadlock) return json;
  json["deadlock"] = {{"at_us", point.deadlock->at_us}};
  for (const traffic::BlockedBuffer& buffer : point.deadlock->cycle) {
    json["deadlock"]["cycle"]
        .emplace_back(link_json(fabric, buffer.port))
        .update({{"lane", raw(buffer.lane)}, {"route", route_json(fabric, buffer.route)}});
  }
  return json;
}

TextRow point_row(const traffic::LoadPoint& point) {
  const auto latency = [](double us) { return us > 0 ? fmt::format("{:.2f}", us) : "-"; };
  std::string end = point.drained() ? "drained" : fmt::format("{} packets stuck", with_commas(point.stuck));
  if (point.deadlock) end = fmt::format("DEADLOCK at {:.1f} us, {}", point.deadlock->at_us, end);
  if (point.lost > 0) end += fmt::format(", {} lost", with_commas(point.lost));
  TextRow row{fmt::format("{:.3f}", point.offered), fmt::format("{:.3f}", point.accepted)};
  for (std::size_t job = 0; job < point.accepted_by_job.size() && point.accepted_by_job.size() > 1; ++job)
    row.push_back(fmt::format("{:.3f}", point.accepted_by_job[job]));
  row.insert(row.end(), {latency(point.mean_latency_us), latency(point.median_latency_us),
                         latency(point.p99_latency_us), end});
  return row;
}

Document add_provoked(const Fabric& fabric, const analysis::ProvokedRun& run, Json& json) {
  json = load_point_json(fabric, run.point);
  json.update({{"queues", queues_key(run.queues)}, {"loop_routes", run.loop_routes}});
  return doc::headline(fmt::format("These loads did not deadlock, but the routing has a credit loop.\n{}, at "
                                   "load {}, with {}: {}.\n\n",
                                   run.loop_routes ? "Its routes alone" : "The same traffic",
                                   run.point.offered, queues_text(run.queues), point_row(run.point).back()),
                       all_arrived(run.point) ? Tone::Doubtful : Tone::Bad);
}

/// A deadlock comes before other losses. A provoked run gives the verdict where the loads passed.
Document loads_verdict(const analysis::PacketStudy& study) {
  const auto failed = std::ranges::find_if_not(study.curve, all_arrived);
  if (failed == study.curve.end())
    return study.provoked ? Document() : doc::headline("Every packet arrived.\n\n", Tone::Good);
  const traffic::LoadPoint& point =
      study.first_deadlock() != nullptr && !study.provoked ? *study.first_deadlock() : *failed;
  return doc::headline(fmt::format("Failed at load {}: {}.\n\n", point.offered, point_row(point).back()),
                       Tone::Bad);
}

Document ending_text(const Fabric& fabric, const analysis::PacketStudy& study) {
  if (const traffic::LoadPoint* point = study.first_deadlock(); point != nullptr && point->deadlock) {
    std::vector<TextRow> rows{{"full buffer at the end of", "lane", "a packet in it"}};
    for (const traffic::BlockedBuffer& buffer : point->deadlock->cycle)
      rows.push_back(
          {link_text(fabric, buffer.port), std::to_string(raw(buffer.lane)), describe(fabric, buffer.route)});
    return doc::heading(
               fmt::format(
                   "Blocked cycle at load {}: each waits for room in the next, and the last in the first.\n",
                   point->offered),
               Tone::Bad) +
           doc::table(rows, "  ");
  }
  const traffic::LoadPoint& last = study.curve.back();
  Document text = fmt::format("Busiest link at load {}: {}, {:.1f}% in use\n", last.offered,
                              link_text(fabric, last.busiest_port), 100 * last.busiest_use);
  for (std::size_t lane = 0; lane < last.lane_shares.size(); ++lane) {
    if (last.lane_shares[lane] > 0)
      text += fmt::format("  lane {}: {:.1f}%\n", lane, 100 * last.lane_shares[lane]);
  }
  if (!std::ranges::all_of(study.curve, &traffic::LoadPoint::drained))
    text += doc::headline("Packets are stuck on a lane that no arbitration table serves.\n", Tone::Bad);
  return text;
}

}  // namespace

std::string link_text(const Fabric& fabric, PortRef from) {
  const PortRef to = fabric.peer(from).value_or(from);
  return fmt::format("\"{}\" port {} -> \"{}\" port {}", fabric.node(from.node).description, from.port,
                     fabric.node(to.node).description, to.port);
}

Json link_json(const Fabric& fabric, PortRef from) {
  return {{"from", port_json(fabric, from)}, {"to", port_json(fabric, fabric.peer(from).value_or(from))}};
}

std::string workload_heading(const Fabric& fabric, const analysis::Workload& workload, bool of_flows) {
  return fmt::format("{}, routed by {}, {}, {} placement, {}\n\n", fabric.name(), workload.routing,
                     workload.forwarding_text(of_flows), workload.placement, workload.levels_text());
}

Json workload_json(const Fabric& fabric, const analysis::Workload& workload) {
  Json jobs = Json::array();
  for (const analysis::PlacedJob& job : workload.jobs)
    jobs.push_back({{"pattern", job.name}, {"ranks", job.ranks}, {"phases", job.phases}});
  return {{"fabric", fabric.name()},
          {"routing", workload.routing},
          {"forwarding", workload.forwarding},
          {"all_lids", workload.all_lids},
          {"assumes_one_lane", workload.assumes_one_lane},
          {"sl0", workload.sl0},
          {"placement", workload.placement},
          {"jobs", jobs}};
}

Rendered render(const Fabric& fabric, const analysis::PacketStudy& study) {
  Document text = doc::headline(workload_heading(fabric, study.workload, false)) + doc::section("Loads");
  Json json = workload_json(fabric, study.workload);
  std::vector<TextRow> rows{{"offered", "accepted"}};
  const std::vector<analysis::PlacedJob>& jobs = study.workload.jobs;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (jobs.size() > 1) rows[0].push_back(fmt::format("job {}", job + 1));
    text += fmt::format("{}{}: {} ranks\n", jobs.size() > 1 ? fmt::format("Job {}, ", job + 1) : "",
                        jobs[job].name, with_commas(jobs[job].ranks));
  }
  rows[0].insert(rows[0].end(), {"mean us", "median us", "99% us", "end"});
  json.update({{"passed", study.passed()},
               {"deadlock", study.first_deadlock() != nullptr},
               {"packet_bytes", study.options.packet_bytes},
               {"buffer_bytes", study.options.buffer_bytes},
               {"queues", queues_key(study.options.queues)}});
  std::uint64_t hops = 0;
  for (const traffic::LoadPoint& point : study.curve) {
    rows.push_back(point_row(point));
    json["loads"].push_back(load_point_json(fabric, point));
    hops += point.hops;
  }
  json.update({{"hops", hops}, {"simulation_seconds", study.seconds}});
  text += fmt::format(
      "Packets of {} bytes, buffers of {} a lane, {}.\nLoads are shares of the senders' link rates.\n\n",
      with_commas(study.options.packet_bytes), with_commas(study.options.buffer_bytes),
      queues_text(study.options.queues));
  text += doc::table(rows, "  ");
  for (std::size_t i = 0; i < study.curve.size(); ++i) {
    if (!all_arrived(study.curve[i])) text.last().rows[i + 1].tone = Tone::Bad;
  }
  text += "\n" + loads_verdict(study);
  if (study.provoked) text += add_provoked(fabric, *study.provoked, json["provoked"]);
  text += ending_text(fabric, study);
  return rendered(std::move(text), json_text(json));
}

}  // namespace weft
