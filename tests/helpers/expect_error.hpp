#pragma once

#include <gmock/gmock.h>

#include "support/error.hpp"

/// Expects `statement` to throw an InputError whose message contains `words`.
#define EXPECT_INPUT_ERROR(statement, words) \
  EXPECT_THAT([&] { statement; }, ::testing::ThrowsMessage<::weft::InputError>(::testing::HasSubstr(words)))
