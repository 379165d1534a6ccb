#include "tests/planning/helpers.hpp"
#include "tests/topologies/helpers.hpp"

namespace weft::plan {
namespace {

TEST(Catalogue, TheExamplesAgreeAndAreMarkedIllustrative) {
  const auto example = [](const std::string& name) {
    return read_catalogue(read_text_file(source_path("examples/planning/" + name)));
  };
  EXPECT_EQ(example("catalogue.json").parts, example("catalogue.csv").parts);
  for (const char* name : {"catalogue.json", "catalogue.csv", "infiniband.csv", "roce.json"})
    EXPECT_TRUE(example(name).illustrative) << name;
  EXPECT_FALSE(read_catalogue({"parts.csv", small_parts}).illustrative);
}

TEST(Catalogue, SpeedsHaveTheirLanes) {
  const std::vector<std::tuple<std::string, unsigned, std::string>> cases{
      {"hdr", 0, "4xHDR"},     {"HDR100", 0, "2xHDR"}, {"NDR200", 0, "2xNDR"},
      {"FDR10", 0, "4xFDR10"}, {"100G", 0, "4xEDR"},   {"400G", 0, "4xNDR"},
      {"400 GbE", 8, "8xHDR"}, {"800GbE", 0, "8xNDR"}, {"1.6T", 0, "8xXDR"}};
  for (const auto& [text, lanes, rate] : cases)
    EXPECT_EQ(weft::to_string(parse_port_speed(text, lanes).value().rate), rate) << text;
  EXPECT_EQ(parse_port_speed("400G").value().protocol, Protocol::Ethernet);
  for (const char* text : {"", "NDR300", "300G", "???", "fast"}) EXPECT_FALSE(parse_port_speed(text)) << text;
  EXPECT_FALSE(parse_port_speed("NDR200", 4));
}

TEST(Catalogue, ReportsAllItsErrorsAtOnce) {
  const std::string rows =
      "switch,S8,HDR,8,,1,1\nswitch,big,HDR,800,,1,1\ncable,c,fast,,1,1,1\ncable,c,HDR,,1,,1\n";
  for (const char* words : {":6: 'S8' is listed twice", ":7: ports: expected a number from 4 to 254",
                            ":8: speed: expected a speed", ":9: price: expected a number"})
    EXPECT_INPUT_ERROR(read_catalogue({"parts.csv", small_parts + rows}), words);
  EXPECT_INPUT_ERROR(read_catalogue({"parts.csv", twin_parts + "switch,odd,NDR,8,3,,OSFP,,,,,,1,1\n"}),
                     "cages: expected as many");
  EXPECT_INPUT_ERROR(read_catalogue({"parts.csv", twin_parts + "fibre,bare,,,,,,,,,,3,1,\n"}),
                     "fibre: expected a type");
}

TEST_F(Planning, RefusesMixedCurrencies) {
  const auto priced = [](const std::string& heading, const std::string& first, const std::string& second) {
    return "kind,name,speed,ports,reach_m,watts," + heading + "\nswitch,s,HDR,8,,1," + first +
           "\ncable,c,HDR,,9,0," + second + "\n";
  };
  EXPECT_INPUT_ERROR(read_catalogue({"p.csv", priced("price", "€40", "$5")}),
                     "p.csv:3: this price is in $, but that on line 2 is in €");
  EXPECT_INPUT_ERROR(read_catalogue({"p.csv", priced("Price (EUR)", "40", "£5")}),
                     "in £, but that on line 2 is in EUR");
  EXPECT_INPUT_ERROR(read_catalogue({"p.csv", priced("price,currency", "$40,USD", "$5,CAD")}),
                     "in CAD, but that on line 2 is in USD");
  EXPECT_EQ(read_catalogue({"p.csv", priced("price,currency", "€40,EUR", "5 €,")}).currency, "EUR");
  PlanRequest request = request_for(4, "", priced("price", "€40", "5"));
  request.needs.catalogues.push_back(folder.write("other.csv", priced("Price [USD]", "40", "5")));
  EXPECT_INPUT_ERROR(make_plan(request), "its prices are in USD, but those of");
}

TEST(Catalogue, NamesUnusedColumnsAndTakesTheUsersHeadings) {
  const TextFile file{"p.csv",
                      "kind,name,speed,ports,reach_m,price,watts,Netto,Lead "
                      "time,Empty\nswitch,s,HDR,8,,9,1,7,2,\ncable,c,HDR,,9,5,0,4,2,\n"};
  const test::CollectedWarnings warnings;
  EXPECT_EQ(read_catalogue(file, HeadingMap({"price=netto"}, catalogue_columns())).parts[0].price, 7);
  EXPECT_THAT(warnings.text(), HasSubstr("p.csv: these columns are not used: 'price', 'Lead time';"));
  read_catalogue({"p.csv", twin_parts + "transceiver,twin,NDR,2,,,OSFP,,,,MMF,50,9,1\n"});
  EXPECT_THAT(warnings.text(), HasSubstr("p.csv:12: 'ports' is not used for the kind transceiver"));
  EXPECT_INPUT_ERROR(read_catalogue(file, HeadingMap({"price=Brutto"}, catalogue_columns())), "Brutto");
  EXPECT_INPUT_ERROR(HeadingMap({"prise=Netto"}, catalogue_columns()), "did you mean 'price'");
}

}  // namespace
}  // namespace weft::plan
