#include "sim/report/text.h"

#include <fnmatch.h>
#include <gmock/gmock.h>

#include <cstdio>
#include <random>

#include "sim/report/escape.h"

namespace systole {
namespace {

TEST(Text, GivesNumbersTheirUnits) {
  EXPECT_EQ(grouped(25'318'809'600), "25,318,809,600");
  EXPECT_EQ(counted(1, "layer"), "1 layer");
  EXPECT_EQ(with_prefix(25.6e9, "B/s"), "25.6 GB/s");
  EXPECT_EQ(with_prefix(1e9, "Hz"), "1 GHz");
  EXPECT_EQ(with_prefix(999.4, "B"), "999 B");
  EXPECT_EQ(with_prefix(999.5, "B"), "1 kB");
  EXPECT_EQ(with_prefix(1.234e-5, "J"), "12.3 uJ");
  EXPECT_EQ(with_prefix(0, "W"), "0 W");
  EXPECT_EQ(binary_size(1536 << 10), "1.5 MiB");
  EXPECT_EQ(significant(5.1e-5, 3), "0.0000510");
  EXPECT_EQ(significant(12345.6, 3), "12346");
  EXPECT_EQ(binary_size(1023), "1023 B");
}

TEST(Text, AlignsColumnsByWidthOnScreen) {
  Table table({{"layer", Table::Align::left}, {"cycles"}});
  table.add_row({"déjà", "1"});
  table.add_row({"转置层", "22"});
  table.add_row({"a\tb"});
  EXPECT_EQ(table.text(),
            "layer   cycles\n"
            "------  ------\n"
            "déjà         1\n"
            "转置层      22\n"
            "a\\x09b\n");
}

TEST(Text, CutsTheMiddleOfALongName) {
  Table table({{"layer", Table::Align::left}, {std::string(88, 'c')}});
  table.add_row({"abcéefghijkélmn", "1"});
  EXPECT_THAT(table.text(), testing::EndsWith("\nabc..lmn  " + std::string(89, ' ') + "1\n"));
}

TEST(Text, WrapsParagraphs) {
  const std::string half(50, 'a');
  EXPECT_EQ(paragraph(half + " b " + half), half + " b\n  " + half + '\n');
}

TEST(Escape, KeepsTextAsText) {
  EXPECT_EQ(printable("é\x1b[2J\xC2\x9B"), "é\\x1b[2J\\x9b");
  EXPECT_EQ(html_text("<a b='&'>"), "&#60;a b=&#39;&#38;&#39;&#62;");
  EXPECT_EQ(json_string("\"\n\xFF"), "\"\\\"\\n\uFFFD\"");
  EXPECT_EQ(csv_text("conv1"), "conv1");
  EXPECT_EQ(csv_text(" @SUM(1,2)"), "\"' @SUM(1,2)\"");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
}

TEST(Escape, ShowsWhatWouldBeInvisible) {
  const std::string name = "\u2067z\u2069\u200B\uFEFF\U000E0041\x7F\n\u2010转";
  EXPECT_EQ(printable(name), "\\u2067z\\u2069\\u200b\\ufeff\\U000e0041\\x7f\\x0a\u2010转");
  EXPECT_EQ(printable("\x9B[\xE2\x80"), "\\x9b[\\xe2\\x80");
  EXPECT_EQ(printable_lines("a\r\nb"), "a\\x0d\nb");
  EXPECT_EQ(printable_json(json_string(name) + '\n'),
            "\"\\u2067z\\u2069\\u200b\\ufeff\\udb40\\udc41\\u007f\\n\u2010转\"\n");
  EXPECT_EQ(fnmatch(printable(literal_glob(name)).c_str(), name.c_str(), 0), 0);
}

TEST(Escape, AQuotedGlobReachesFnmatchAndMatchesOnlyItsName) {
  constexpr std::string_view kLetters = "a-'\"\\*?[]!^$`~#; \n{},";
  std::mt19937 random(1);
  const auto random_name = [&] {
    std::string name(1 + random() % 4, ' ');
    for (char& letter : name) letter = kLetters[random() % kLetters.size()];
    return name;
  };
  std::vector<std::string> names(1000);
  std::ranges::generate(names, random_name);
  std::string command = "printf '%s\\n'";
  for (const std::string& name : names) command += ' ' + shell_word(literal_glob(name));

  std::FILE* shell = popen(command.c_str(), "r");
  for (const std::string& name : names) {
    std::array<char, 100> glob{};
    ASSERT_EQ(std::fscanf(shell, "%99[^\n]%*c", glob.data()), 1);
    EXPECT_EQ(std::ranges::count_if(
                  names, [&](auto& each) { return fnmatch(glob.data(), each.c_str(), 0) == 0; }),
              std::ranges::count(names, name))
        << glob.data();
    EXPECT_EQ(fnmatch(glob.data(), name.c_str(), 0), 0) << glob.data();
  }
  EXPECT_EQ(pclose(shell), 0);
}

}  // namespace
}  // namespace systole
