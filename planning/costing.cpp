#include "planning/costing.hpp"

#include <algorithm>
#include <cmath>

namespace weft::plan {
namespace {

constexpr double hours_per_year = 8760;

IdVector<PieceId, bool> pieces_in_service(const Blueprint& blueprint, unsigned phase) {
  IdVector<PieceId, bool> used(blueprint.pieces.size());
  for (const Link& link : blueprint.links[phase]) {
    for (const PieceId id : {link.cord, link.transceivers[0], link.transceivers[1]}) {
      if (id != no_piece) used[id] = true;
    }
  }
  return used;
}

class Accountant {
 public:
  Accountant(const Blueprint& blueprint, const Ownership& ownership)
      : blueprint_(blueprint),
        ownership_(ownership),
        parts_(blueprint.catalogue->parts),
        there_today_(pieces_in_service(blueprint, today)),
        before_(there_today_),
        bought_(parts_.size()),
        spares_(parts_.size()) {}

  /// `years` is how long the machine stays as this phase leaves it.
  void add_phase(unsigned phase, double year, double years, Bill& bill) {
    Order& order = bill.orders.emplace_back(Order{year});
    std::vector<std::size_t> fresh(parts_.size());
    std::vector<std::size_t> in_service(parts_.size());
    const auto count = [&](const Part* part, bool is_new) {
      ++in_service[part - parts_.data()];
      fresh[part - parts_.data()] += is_new ? 1 : 0;
    };
    std::vector<bool> racks(blueprint_.racks.size());
    for (const Device& device : blueprint_.devices) {
      if (device.phase > phase) continue;
      if (device.place.rack != no_rack) racks[device.place.rack] = true;
      if (device.model && device.phase != today) count(device.model, device.phase == phase);
    }
    const IdVector<PieceId, bool> used = pieces_in_service(blueprint_, phase);
    for (const PieceId id : used.ids()) {
      if (used[id] && !there_today_[id]) count(blueprint_.pieces[id], !before_[id]);
      order.left_over += before_[id] && !used[id] ? 1 : 0;
    }
    before_ = used;
    order.racks = std::ranges::count(racks, true);
    order.hosts = std::ranges::count_if(blueprint_.hosts, [&](const Host& host) {
      return blueprint_.devices[host.adapters[0]].phase <= phase;
    });
    count_work(blueprint_.links[phase], order);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Part& part = parts_[i];
      if (fresh[i] > 0) order.cost += order.parts.emplace_back(with_spares(i, fresh[i])).cost();
      order.watts += part.watts * static_cast<double>(in_service[i]);
      bill.support_cost += years * static_cast<double>(in_service[i]) *
                           part.support.value_or(part.price * ownership_.support_percent / 100);
    }
    bill.energy_cost +=
        years * hours_per_year * order.watts / 1000 * ownership_.pue * ownership_.price_per_kwh;
  }

 private:
  static void count_work(const Links& links, Order& order) {
    for (const Link& link : links) {
      if (link.work != Work::Keep) order.longest_cable_m = std::max(order.longest_cable_m, link.length_m);
      order.moved_cables += link.moved_from ? 1 : 0;
      order.replaced_cables += link.work == Work::Replace ? 1 : 0;
    }
  }

  /// Tops the stock up to its share of all that has been bought.
  PartCount with_spares(std::size_t part, std::size_t count) {
    constexpr double rounding_slack = 1e-9;
    bought_[part] += count;
    const auto stock = static_cast<std::size_t>(std::max(
        0.0,
        std::ceil(static_cast<double>(bought_[part]) * ownership_.spares_percent / 100 - rounding_slack)));
    const std::size_t more = stock - std::exchange(spares_[part], stock);
    return {parts_[part], count + more, more};
  }

  const Blueprint& blueprint_;
  const Ownership& ownership_;
  const std::vector<Part>& parts_;
  IdVector<PieceId, bool> there_today_;
  IdVector<PieceId, bool> before_;
  std::vector<std::size_t> bought_;
  std::vector<std::size_t> spares_;
};

}  // namespace

double Bill::growth_cost() const {
  double sum = 0;
  for (std::size_t i = 1; i < orders.size(); ++i) sum += orders[i].cost;
  return sum;
}

double Bill::longest_cable_m() const {
  return std::ranges::max_element(orders, {}, &Order::longest_cable_m)->longest_cable_m;
}

std::vector<std::pair<PartCount, PartCount>> Bill::now_and_later() const {
  std::vector<std::pair<PartCount, PartCount>> lines;
  for (const Order& order : orders) {
    for (const PartCount& bought : order.parts) {
      auto line =
          std::ranges::find_if(lines, [&](const auto& other) { return other.first.part == bought.part; });
      if (line == lines.end()) line = lines.insert(line, {{bought.part}, {bought.part}});
      PartCount& sum = &order == &orders.front() ? line->first : line->second;
      sum.count += bought.count;
      sum.spares += bought.spares;
    }
  }
  return lines;
}

Bill bill_of(const Blueprint& blueprint, const Requirements& needs) {
  const std::vector<Phase> phases = needs.phases();
  const auto year_of = [&](std::size_t phase) { return phases[std::min(phase, phases.size()) - 1].year; };
  const double term = needs.ownership.years;
  Accountant accountant(blueprint, needs.ownership);
  Bill bill;
  for (unsigned phase = 1; phase <= blueprint.last_phase(); ++phase) {
    const double until = phase < blueprint.last_phase() ? std::min(term, year_of(phase + 1)) : term;
    accountant.add_phase(phase, year_of(phase), std::max(0.0, until - year_of(phase)), bill);
  }
  // Whole cents, so that the printed figures add up.
  bill.support_cost = std::round(bill.support_cost * 100) / 100;
  bill.energy_cost = std::round(bill.energy_cost * 100) / 100;
  return bill;
}

std::string exact_money(double amount) {
  constexpr int exact_digits = 15;  // of a double
  const int whole_digits = amount < 1 ? 1 : static_cast<int>(std::log10(amount)) + 1;
  std::string text = fmt::format("{:.{}f}", amount, std::clamp(exact_digits - 1 - whole_digits, 2, 10));
  text.resize(std::max(text.find_last_not_of('0') + 1, text.find('.') + 3));
  return text;
}

}  // namespace weft::plan
