#include "sim/traffic/patterns.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "sim/traffic/adversarial.hpp"
#include "sim/traffic/collectives/collective.hpp"
#include "support/quick_random.hpp"
#include "support/random.hpp"
#include "support/registry.hpp"

namespace weft::traffic {
namespace {

using Transfers = std::vector<Transfer>;

constexpr Rank max_all_to_all_ranks = 4096;

/// Each draw has a generator of its own, so that any thread can make it.
Pattern drawn(const PatternContext& context, Transfers (*connect)(const std::vector<Rank>& order)) {
  const auto draw = [=](std::size_t sample) {
    QuickRandom random(context.seed, sample);
    std::vector<Rank> order(context.ranks);
    std::iota(order.begin(), order.end(), 0);
    seeded_shuffle(order, random);
    return connect(order);
  };
  return {.phases = context.samples, .phase = draw, .sampled = true};
}

template <bool BothWays>
Pattern bisection(const Spec&, const PatternContext& context) {
  return drawn(context, [](const std::vector<Rank>& order) {
    constexpr std::size_t step = BothWays ? 1 : 2;
    Transfers all(order.size() / 2 * 2 / step);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = {order[i * step], order[(i * step) ^ 1]};
    return all;
  });
}

/// One random cycle through all ranks, so that none sends to itself.
Pattern permutation(const Spec&, const PatternContext& context) {
  return drawn(context, [](const std::vector<Rank>& order) {
    Transfers all(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) all[i] = {order[i], order[(i + 1) % order.size()]};
    return all;
  });
}

Pattern shift(const Spec& spec, const PatternContext& context) {
  const Rank ranks = context.ranks;
  if (spec.text("distance")) return one_phase(shifted(ranks, spec.count("distance", {}, 1, ranks - 1)));
  return {.phases = ranks - 1,
          .phase = [ranks](std::size_t phase) { return shifted(ranks, phase + 1); },
          .every_pair = true};
}

Pattern all_to_all(const Spec& spec, const PatternContext& context) {
  if (spec.text("pxn") || spec.text("bytes") || spec.text("phases"))
    return gpu_all_to_all_pattern(spec, context);
  const auto everything = [spec, ranks = context.ranks](std::size_t) {
    if (ranks > max_all_to_all_ranks) {
      spec.fail(
          fmt::format("{} ranks are past the limit of {}; 'shift' sends the same pairs in phases, and "
                      "'all-to-all:pxn=yes' sends them as NCCL does",
                      ranks, max_all_to_all_ranks));
    }
    Transfers all;
    all.reserve(std::size_t{ranks} * (ranks - 1));
    for (Rank to = 0; to < ranks; ++to) {
      for (Rank from = 0; from < ranks; ++from) {
        if (from != to) all.push_back({from, to});
      }
    }
    return all;
  };
  return {.phase = everything, .every_pair = true};
}

Pattern incast(const Spec& spec, const PatternContext& context) {
  const Rank root = spec.count("root", 0, 0, context.ranks - 1);
  Transfers all;
  for (Rank from = 0; from < context.ranks; ++from) {
    if (from != root) all.push_back({from, root});
  }
  return one_phase(std::move(all));
}

/// Three factors of `ranks`, as near to each other as can be.
std::vector<unsigned> cube_sides(Rank ranks) {
  std::vector<unsigned> best{ranks, 1, 1};
  for (unsigned c = 1; c * c * c <= ranks; ++c) {
    for (unsigned b = c; b * b * c <= ranks; ++b) {
      const unsigned a = ranks / (b * c);
      if (a * b * c == ranks && a + b + c < best[0] + best[1] + best[2]) best = {a, b, c};
    }
  }
  return best;
}

Pattern stencil(const Spec& spec, const PatternContext& context) {
  const std::vector<unsigned> sides = spec.text("dims") ? spec.sizes("dims") : cube_sides(context.ranks);
  if (std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies<>()) != context.ranks)
    spec.refuse("dims", fmt::format("sizes whose product is the {} ranks", context.ranks));
  Transfers all;
  Rank stride = 1;
  for (const unsigned side : sides) {
    for (Rank rank = 0; rank < context.ranks && side > 1; ++rank) {
      const Rank place = rank / stride % side;
      const Rank row = rank - place * stride;
      all.push_back({rank, row + (place + 1) % side * stride});
      all.push_back({rank, row + (place + side - 1) % side * stride});
    }
    stride *= side;
  }
  return one_phase(std::move(all));
}

Pattern ring(const Spec&, const PatternContext& context) { return one_phase(shifted(context.ranks, 1)); }

/// A reduction to rank 0 along a binomial tree, then a broadcast back down it.
Pattern tree(const Spec&, const PatternContext& context) {
  const Rank ranks = context.ranks;
  const std::size_t levels = std::bit_width(ranks - 1);
  return {2 * levels, [=](std::size_t phase) {
            const bool up = phase < levels;
            const Rank distance = 1U << (up ? phase : 2 * levels - 1 - phase);
            Transfers all;
            for (Rank child = distance; child < ranks; child += 2 * distance)
              all.push_back(up ? Transfer{child, child - distance} : Transfer{child - distance, child});
            return all;
          }};
}

/// Ranks past the largest power of two hand their data to a neighbour first, and get the result last.
Pattern recursive_doubling(const Spec&, const PatternContext& context) {
  const Rank core = std::bit_floor(context.ranks);
  const Rank extra = context.ranks - core;
  const std::size_t folds = extra > 0 ? 1 : 0;
  const std::size_t phases = std::countr_zero(core) + 2 * folds;
  return {phases, [=](std::size_t phase) {
            Transfers all;
            if (phase < folds || phase + folds >= phases) {
              for (Rank even = 0; even < 2 * extra; even += 2)
                all.push_back(phase == 0 ? Transfer{even, even + 1} : Transfer{even + 1, even});
              return all;
            }
            const auto rank = [&](Rank member) { return member < extra ? 2 * member + 1 : member + extra; };
            for (Rank member = 0; member < core; ++member)
              all.push_back({rank(member), rank(member ^ (1U << (phase - folds)))});
            return all;
          }};
}

constexpr std::array kinds{
    PatternKind{"bisection", "", bisection<false>},
    PatternKind{"bisection-both", "", bisection<true>},
    PatternKind{"permutation", "", permutation},
    PatternKind{"shift", "distance", shift},
    PatternKind{"all-to-all", "pxn bytes phases", all_to_all},
    PatternKind{"adversarial", "", adversarial_pattern},
    PatternKind{"incast", "root", incast},
    PatternKind{"stencil", "dims", stencil},
    PatternKind{"ring", "", ring},
    PatternKind{"tree", "", tree},
    PatternKind{"recursive-doubling", "", recursive_doubling},
    PatternKind{"all-reduce", "algorithm bytes connections", all_reduce_pattern},
    PatternKind{"all-gather", "bytes connections", ring_pass_pattern},
    PatternKind{"reduce-scatter", "bytes connections", ring_pass_pattern},
    PatternKind{"training",
                "data tensor pipeline expert data_bytes tensor_bytes pipeline_bytes expert_bytes algorithm "
                "pxn phases connections",
                training_pattern},
};

}  // namespace

std::span<const PatternKind> pattern_kinds() { return kinds; }

Pattern make_pattern(const Spec& spec, const PatternContext& context) {
  const PatternKind& kind = find_registered(kinds, spec.name(), "pattern");
  spec.allow_only(fmt::format("{} level", kind.keys));
  return kind.make(spec, context);
}

Pattern one_phase(Transfers transfers) {
  return {1, [all = std::move(transfers)](std::size_t) { return all; }};
}

std::vector<Transfer> shifted(Rank ranks, Rank distance) {
  Transfers all(ranks);
  for (Rank from = 0; from < ranks; ++from) all[from] = {from, (from + distance) % ranks};
  return all;
}

}  // namespace weft::traffic
