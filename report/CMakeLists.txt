weft_library(report PUBLIC weft::harness PRIVATE ICU::uc pugixml::pugixml)
