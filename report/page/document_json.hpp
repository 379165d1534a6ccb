#pragma once

#include "report/text/document.hpp"
#include "support/json.hpp"

namespace weft::page {

/// A list of `Block` of web/types.d.ts.
Json document_json(const Document& document);

}  // namespace weft::page
