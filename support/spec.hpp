#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// `NAME[:key=value,...]`, where NAME is a generator, a file, a fault or a traffic pattern. Every fault is an
/// InputError.
class Spec {
 public:
  Spec(std::string name, std::string_view settings);
  /// The name ends at the first colon.
  explicit Spec(std::string_view text);

  const std::string& name() const { return name_; }
  const std::string& settings() const { return settings_; }
  /// Refuses any key that is not among the blank-separated `keys`.
  void allow_only(std::string_view keys) const;

  std::optional<std::string> text(std::string_view key) const;
  /// The key is required when there is no `fallback`.
  unsigned count(std::string_view key, std::optional<unsigned> fallback, unsigned least, unsigned most) const;
  double real(std::string_view key, double fallback, double least, double most) const;
  /// A count, or a percentage of `total` such as "2.5%", rounded down. Zero when the key is absent.
  std::size_t part_of(std::string_view key, std::size_t total) const;
  std::uint64_t seed(std::string_view key, std::uint64_t fallback) const;
  /// "yes" or "no", "true" or "false", "on" or "off", or 1 or 0; no when absent.
  bool flag(std::string_view key) const;
  /// Required; sizes such as "6x6x4".
  std::vector<unsigned> sizes(std::string_view key) const;

  [[noreturn]] void fail(std::string_view message) const;
  /// Refuses the key's value, saying what was `expected`.
  [[noreturn]] void refuse(std::string_view key, std::string_view expected) const;

 private:
  std::string name_;
  std::string settings_;
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace weft
