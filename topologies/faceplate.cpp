#include "topologies/faceplate.hpp"

#include <algorithm>

#include <re2/re2.h>

namespace weft {
namespace {

constexpr std::size_t most_label_numbers = 4;  // module, cage, port and half

/// Of "P17", "17.0", "Eth1/17", "sw17p2" or "swp17s1", whose second number counts from 0. None if it is no
/// such label.
std::vector<unsigned> numbers_in_label(std::string_view label) {
  static const RE2 from_zero(R"((?i)swp(\d{1,3})s(\d))");
  static const RE2 whole(R"([A-Za-z]*[ _-]?(\d{1,5})(?:[.,]0+)?)");
  static const RE2 several(R"([A-Za-z]*[ _-]?\d{1,5}(?: ?[/:.pPs-] ?\d{1,5}){1,3})");
  static const RE2 number(R"((\d+))");
  re2::StringPiece text(label.data(), label.size());
  unsigned first = 0;
  unsigned second = 0;
  if (RE2::FullMatch(text, from_zero, &first, &second)) return {first, second + 1};
  if (RE2::FullMatch(text, whole, &first)) return {first};
  std::vector<unsigned> numbers;
  if (!RE2::FullMatch(text, several)) return numbers;
  while (RE2::FindAndConsume(&text, number, &first)) numbers.push_back(first);
  return numbers;
}

}  // namespace

std::string Faceplate::label(PortNumber port, bool half) const {
  const unsigned at = raw(port) - 1;
  std::string text = std::to_string(cage_of(port) + 1);
  if (per_cage > 1) text += fmt::format("/{}", at / split % per_cage + 1);
  if (half) text += fmt::format("/{}", at % split + 1);
  return half && per_cage > 1 ? "1/" + text : text;
}

PortLabels::PortLabels(const std::vector<std::string_view>& labels, unsigned ports,
                       std::optional<unsigned> per_cage)
    : faceplate_{ports}, module_from_(most_label_numbers) {
  std::vector<std::vector<unsigned>> all(labels.size());
  std::ranges::transform(labels, all.begin(), numbers_in_label);
  const auto all_start_with_one = [&](std::size_t size) {
    return std::ranges::all_of(all, [&](const auto& one) { return one.size() != size || one[0] == 1; });
  };
  const unsigned in_cage = std::max(2U, per_cage.value_or(1));
  const bool past_a_cage =
      std::ranges::any_of(all, [&](const auto& one) { return one.size() > 1 && one[1] > in_cage; });
  if (all_start_with_one(3)) module_from_ = all_start_with_one(2) && past_a_cage ? 2 : 3;

  std::size_t shallowest = most_label_numbers;
  std::size_t deepest = 0;
  for (const std::string_view label : labels) {
    const std::size_t depth = steps_of(label).size();
    if (depth > 0) shallowest = std::min(shallowest, depth);
    deepest = std::max(deepest, depth);
  }
  faceplate_.per_cage = per_cage.value_or(shallowest > 1 && deepest > 1 ? 2 : 1);
  faceplate_.split = deepest > (faceplate_.per_cage > 1 ? 2 : 1) ? 2 : 1;
}

std::vector<unsigned> PortLabels::steps_of(std::string_view label) const {
  std::vector<unsigned> steps = numbers_in_label(label);
  if (steps.size() >= module_from_ && steps[0] == 1) steps.erase(steps.begin());
  return steps;
}

std::optional<PortLabels::Port> PortLabels::find(std::string_view label) const {
  std::vector<unsigned> steps = steps_of(label);
  if (steps.empty() || std::ranges::count(steps, 0U) > 0) return std::nullopt;
  if (steps.size() > 1 && faceplate_.per_cage > 1) {
    if (steps[1] > faceplate_.per_cage) return std::nullopt;
    steps[1] += (steps[0] - 1) * faceplate_.per_cage;
    steps.erase(steps.begin());
  }
  const bool half = steps.size() > 1;
  const unsigned number = (steps[0] - 1) * faceplate_.split + (half ? steps[1] : 1);
  if (steps.size() > 2 || steps[0] > faceplate_.ports || (half && steps[1] > faceplate_.split) ||
      number > max_ports)
    return std::nullopt;
  return Port{static_cast<PortNumber>(number), half};
}

}  // namespace weft
