#pragma once

#include "routing/change_over.hpp"
#include "routing/repair/dependencies.hpp"

namespace weft::repairing {

/// Changes one LID's `ports` to those `after`, in steps from 1, and admits the dependencies of every state on
/// the way. It stops early if each change that is left would close a cycle.
///
/// As a rule, an entry changes only when the rest of its new path is in place. A packet that has met one new
/// entry then meets no old one, so it cannot loop and is not lost. An entry whose change would send the
/// packets of old routes into a forbidden turn waits until those routes have left. If all entries wait for
/// each other, one that loses no route by it goes early, in a step of its own.
ChangeOver order_changes(const Turns& turns, const Target& target, std::span<PortNumber> ports,
                         std::span<const PortNumber> after, Dependencies* dependencies,
                         When when = When::Meanwhile);

}  // namespace weft::repairing
