// Checks the files of a plan as a buyer's engineer would. It shares no code with the planner: it has its own
// record of the parts, and reads only what was written.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace weft::test {

struct QuotedPart {
  std::string kind;
  std::string name;
  std::string speed;  // HDR, HDR100, NDR or NDR200
  std::string connector;
  std::string far_connector;
  std::string fibre;
  unsigned ports = 0;
  unsigned cages = 0;
  unsigned split = 1;
  unsigned units = 1;
  unsigned links = 1;
  unsigned legs = 1;
  double reach_m = 0;
  double price = 0;
  double watts = 0;
};

struct Audit {
  std::vector<std::string> faults;
  std::vector<double> costs;                // of each phase
  std::vector<std::size_t> left_over;       // likewise
  std::map<std::string, std::size_t> seen;  // kinds of part and of work, to show what was covered
};

/// `before` is the fabric file that was expanded, or empty.
Audit audit(const std::string& folder, const std::vector<QuotedPart>& parts, const std::string& before,
            double spares_percent);

}  // namespace weft::test
