// Replaces the texts of walks, and keeps what discovery reads from them: which are equal, in any letter case;
// which names differ only by a domain; and how a port's name is built.
#pragma once

#include <functional>

#include "harness/anonymize/pseudonyms.hpp"

namespace weft::harness {

enum class TextRole : std::uint8_t { DeviceName, ChassisId, PortName, FreeText };

/// What all the walks call their devices and ports, so that one text gets one pseudonym in every column.
struct KnownNames {
  std::set<std::string> devices;
  std::set<std::string> ports;
  std::set<std::string> port_numbers;  // which some devices give as port IDs

  void add(TextRole role, const std::string& bytes);
};

class TextAnonymizer {
 public:
  TextAnonymizer(const KnownNames& known, WalkPseudonyms& pseudonyms)
      : known_(known), pseudonyms_(pseudonyms) {}

  /// A value of a walk, which may also be a binary address.
  std::string value(TextRole role, const std::string& bytes);

  // Each keeps the form, binary or text, and gives nothing if the bytes are no such thing.
  std::optional<std::string> mac(const std::string& bytes);
  std::optional<std::string> address(const std::string& bytes);
  std::optional<std::string> bridge_id(const std::string& bytes);

  /// The name of a walk's file.
  std::string label(const std::string& label);
  // As a result or a file of links names them.
  std::string device_in_link(const std::string& name, bool is_label);
  std::string port_in_link(const std::string& name);

 private:
  std::optional<std::string> spelled_address(const std::string& text);
  std::string text(TextRole role, const std::string& text);
  std::string device_name(const std::string& name);
  std::string port_name(const std::string& name);

  const KnownNames& known_;
  WalkPseudonyms& pseudonyms_;
};

}  // namespace weft::harness
