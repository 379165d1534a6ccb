#include "harness/anonymize/port_words.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <re2/re2.h>

namespace weft::harness {
namespace {

constexpr std::string_view vocabulary =
    "ae aggregate aggregation bagg bdi bmc bond br bridge bundle bvi cable channel combo console copper cpu "
    "dialer "
    "eno enp ens ethernet fastethernet fc fe fiber fibre fivegigabitethernet fortygigabitethernet fortygige "
    "fxp "
    "gbe ge gigabitethernet gige gre hundredgigabitethernet hundredgige fourhundredgige fiftygige ib igb "
    "interface "
    "internal ipip irb lacp lag lan level link lo loopback management managementethernet meth mgmt mgmteth "
    "mlag "
    "module nic np null nve oobm peer peerlink port portchannel ppp primary qsfp qsfpplus serial sfp sfpplus "
    "sfpsfpplus slot stack sw swp tap te team tengigabitethernet tengige tfgigabitethernet trk trunk tunnel "
    "twentyfivegigabitethernet twentyfivegige twe twogigabitethernet unit veth virtual vlan vlanif vme vmnic "
    "vmk "
    "vpc vtep vxlan wan wg wlan xe xge xgigabitethernet em me gr hundredgigabit";

bool is_port_word(const std::string& word, bool may_be_short) {
  static const auto words = [] {
    std::set<std::string> all;
    boost::split(all, vocabulary, boost::is_any_of(" "));
    return all;
  }();
  const auto next = words.lower_bound(word);
  if (next != words.end() && *next == word) return true;
  return may_be_short && (word.size() == 1 || (next != words.end() && next->starts_with(word)));
}

}  // namespace

bool is_plain_port_name(std::string_view text) {
  static const RE2 allowed("[a-z0-9 /:._()#-]{1,48}");
  static const RE2 too_much(R"(\d{6}|\d[._-]\d+[._-]\d|(?:\d\D*){11}|(?:\d+\D+){5}\d)");
  const std::string lower = boost::to_lower_copy(std::string(text));
  if (!RE2::FullMatch(lower, allowed) || RE2::PartialMatch(lower, too_much)) return false;
  std::vector<std::string> words;
  boost::split(words, lower, [](unsigned char c) { return std::isalpha(c) == 0; });
  std::erase(words, "");
  const bool has_number = lower.find_first_of("0123456789") != std::string::npos;
  return words.size() <= 4 &&
         std::ranges::all_of(words, [&](const std::string& word) { return is_port_word(word, has_number); });
}

}  // namespace weft::harness
