#pragma once

#include <map>
#include <memory>
#include <vector>

#include <glpk.h>
#include <gtest/gtest.h>

#include "sim/traffic/network.hpp"

namespace weft::traffic {

/// A linear program to maximise, in which row `1 + raw(link)` holds each link of a network to its rate.
class LinkProgram {
 public:
  explicit LinkProgram(const Network& network) {
    glp_set_obj_dir(get(), GLP_MAX);
    glp_add_rows(get(), network.rates().size());
    for (const LinkId link : network.rates().ids())
      glp_set_row_bnds(get(), 1 + raw(link), GLP_UP, 0, network.rates()[link]);
  }

  glp_prob* get() const { return problem_.get(); }

  /// Adds a variable that is never negative, with its factors by row.
  int add_column(const std::map<int, double>& cells = {}) const {
    const int column = glp_add_cols(get(), 1);
    glp_set_col_bnds(get(), column, GLP_LO, 0, 0);
    std::vector<int> rows{0};  // GLPK counts from 1
    std::vector<double> values{0};
    for (const auto& [row, value] : cells) rows.push_back(row), values.push_back(value);
    glp_set_mat_col(get(), column, cells.size(), rows.data(), values.data());
    return column;
  }

  double optimum() const {
    glp_term_out(GLP_OFF);
    glp_simplex(get(), nullptr);
    EXPECT_EQ(glp_get_status(get()), GLP_OPT);
    return glp_get_obj_val(get());
  }

 private:
  std::unique_ptr<glp_prob, decltype(&glp_delete_prob)> problem_{glp_create_prob(), glp_delete_prob};
};

}  // namespace weft::traffic
