// The inputs of tests/data/cases, as their cases.json describes them.

#include <regex>

#include "sim/io/tensor_file.h"
#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::HasSubstr;

class Cases : public CommandLine {
 protected:
  // Runs a case in a copy of its folder.
  Exit run(const std::string& name, const std::string& more) const {
    using Copy = std::filesystem::copy_options;
    copy(data_ / name, folder_, Copy::recursive | Copy::overwrite_existing);
    std::string words = all_[name].value("command", "run");
    for (const Json& word : all_[name]["args"]) words += ' ' + shell_word(word.get<std::string>());
    return systole(words + ' ' + more);
  }

  static bool says(const Exit& exit, std::string pattern) {
    if (pattern.starts_with("(?i)")) pattern.erase(0, 4);
    return exit.status == 2 && std::regex_search(exit.err, std::regex(pattern, std::regex::icase));
  }

  const std::filesystem::path data_ = source_ / "tests/data/cases";
  const Json all_ = Json::parse(std::ifstream(data_ / "cases.json"));
};

TEST_F(Cases, RunOrAreRefusedWithTheCause) {
  ASSERT_EQ(all_.size(), 33);
  for (const auto& [name, each] : all_.items()) {
    const Exit exit = run(name, "--json");
    SCOPED_TRACE(name + ": " + exit.err);
    if (each.contains("refused")) {
      EXPECT_TRUE(says(exit, each["refused"]));
      EXPECT_FALSE(exists(folder_ / "y.npy"));
    } else if (each.contains("macs") && !each.contains("output")) {
      if (each.contains("or_refused") && says(exit, each["or_refused"])) continue;
      EXPECT_EQ(exit.status, 0);
      if (exit.status != 0) continue;
      EXPECT_EQ(Json::parse(exit.out)["total"]["useful_macs"], each["macs"]);
    } else if (!each.contains("output")) {
      EXPECT_EQ(exit.status, 0);
    }
  }
}

// Of 3 channels of 11x11, every other pixel of every other row.
Numbers from_rows_of_six(const Numbers& stored) {
  Numbers right(stored.size());
  const View five{{3, 5, 5}, {121, 22, 2}}, six{{3, 6, 6}, {121, 22, 2}};
  five.scatter(six.gather(stored), right);
  return right;
}

TEST_F(Cases, SaveTheTrueOutput) {
  Int saved = 0;
  for (const auto& [name, each] : all_.items()) {
    if (!each.contains("output")) continue;
    const Exit exit = run(name, "--set array.format=fp32 --engine transaction --save-output y.npy");
    SCOPED_TRACE(name + ": " + exit.err);
    ASSERT_EQ(exit.status, 0);
    const Tensor actual = read_npy(folder_ / "y.npy", Format::fp32);
    const Tensor stored = read_npy(folder_ / each["output"], Format::fp32);
    const Numbers expected =
        name == "large_output_shape" ? from_rows_of_six(stored.values()) : stored.values();
    const double largest = std::max(std::ranges::max(expected), -std::ranges::min(expected));
    EXPECT_EQ(actual.shape(), stored.shape());
    EXPECT_THAT(actual.values(), testing::Pointwise(testing::DoubleNear(1e-4 * largest), expected));
    EXPECT_THAT(exit.out, testing::AllOf(HasSubstr("none was generated"),
                                         testing::Not(HasSubstr("lower bound"))));
    ++saved;
  }
  EXPECT_EQ(saved, 14);
}

}  // namespace
}  // namespace systole
