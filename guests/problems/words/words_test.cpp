#include "words.h"
#include <gtest/gtest.h>

TEST(Split, AtSpaces) { EXPECT_EQ(split("to be"), (std::vector<std::string>{"to", "be"})); }

TEST(Split, AtSeveralSpaces) { EXPECT_EQ(split(" a  b ").size(), 2u); }
