#include "sim/io/program_file.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <regex>

#include "mapper/isa/validator.h"
#include "sim/io/input_file.h"
#include "tests/support/random_vector_program.h"
#include "tests/support/vector_example.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Step> steps_of(const Program& program) {
  std::vector<Step> steps;
  const StepReader read = program.open();
  for (Step step; read(step);) steps.push_back(step);
  return steps;
}

class ProgramText : public testing::Test {
 protected:
  ~ProgramText() override { std::filesystem::remove(path_); }

  ProgramFile read(const std::string& text) const {
    std::ofstream(path_) << text;
    return read_programs(path_);
  }

  std::string edited(std::string_view from, std::string_view to) const {
    std::string text = sample_;
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
      text.replace(at, from.size(), to);
    }
    return text;
  }

  const std::filesystem::path path_ = fmt::format("{}program-{}.txt", testing::TempDir(), getpid());
  std::string sample_ = read_text_file(SYSTOLE_SOURCE_DIR "/traces/packed/program.txt");
};

TEST_F(ProgramText, ReadsEachField) {
  const ProgramFile file = read(sample_);
  EXPECT_EQ(file.hardware.scratchpad.bytes, 1024);
  ASSERT_EQ(file.layers.size(), 1);
  const auto& [layer, program, line_of] = file.layers.front();
  EXPECT_EQ(layer.output_layout.shape, (Shape{1, 1, 3, 3}));
  EXPECT_EQ(program.region_elements, (std::array<Int, 4>{8, 18, 1, 9}));
  EXPECT_EQ(program.finish.shift, 8);
  const std::vector<Step> steps = steps_of(program);
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[1].computes.at(0).axes[3],
            (ComputeAxis{2, 2, 2, {2, 0, 1, -1}, {3, 0, 2}, {3, -1, 2}}));
  EXPECT_EQ(steps[2].transfers.at(0), (Transfer{Region::output, 0, {{9, 1}}, 32, {}, {{28, 1}}}));
}

TEST_F(ProgramText, ReadsBackWhatItWrites) {
  std::mt19937_64 random(1);
  const auto number = [&] { return static_cast<Int>(random() % 2 ? random() % 3 : random()); };
  const auto random_step = [&] {
    Step step{std::vector<Transfer>(random() % 3), std::vector<Compute>(random() % 3)};
    for (Transfer& transfer : step.transfers) {
      transfer = {static_cast<Region>(random() % 4), number(), {}, number(), {}, {}};
      // Extents of 1 are dropped, and so is a pitch that equals the default.
      const Int extent = 2 + 2 * (random() % 100), pitch = random() % 2 * (3 + 2 * (random() % 99));
      transfer.dims.resize(random() % 7, {extent, number(), pitch});
      transfer.packed = random() % 2 == 0;
      if (random() % 2) transfer.bias = {number(), number()};
    }
    for (Compute& compute : step.computes) {
      const auto tile = [&] {
        return Compute::Tile{number(), number(), number(), {number(), number(), number()}};
      };
      compute = {{},
                 number(),
                 number(),
                 number(),
                 tile(),
                 number(),
                 tile(),
                 random() % 2 == 0,
                 random() % 2 == 0,
                 number(),
                 {number(), {number(), number(), number(), number()}, number()}};
      // Every member, so that one which the format forgets is found.
      std::array<Int, sizeof(ComputeAxis) / sizeof(Int)> members{};
      std::ranges::generate(members, number);
      members[0] |= 2;
      compute.axes[random() % kAxes] = std::bit_cast<ComputeAxis>(members);
    }
    return step;
  };

  Convolution flat;
  flat.axes[2] = {5, 3, 2, 2, 1, 4, 0};
  const std::vector<Layer> layers{conv_layer("end", flat, 3), conv_layer("# \"a\"\n", flat, 1),
                                  linear_layer("null", 2, 3, 4, 5, true),
                                  matmul_layer("", 2, 1, 4, 5)};
  std::vector<Program> programs(layers.size());
  ProgramWriter writer(path_, load_hardware("asv", {"technology=7nm", "clock=700 MHz"}));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    std::vector<Step> steps(50 * i);
    std::ranges::generate(steps, random_step);
    steps.insert(steps.begin(), i, Step{});
    steps.resize(steps.size() + i);
    programs[i].set_steps(steps);
    programs[i].finish = {true, 3, 0.1, Format::bf16, Rounding::toward_zero};
    programs[i].sharing = {i == 0, i == 1, i == 2, i == 3};
    writer.add(layers[i], programs[i]);
  }
  writer.commit();

  const ProgramFile file = read_programs(path_);
  EXPECT_EQ(file.hardware.clock_hz, 700'000'000);
  ASSERT_EQ(file.layers.size(), layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const auto& [layer, program, line_of] = file.layers[i];
    EXPECT_EQ(layer.name, layers[i].name);
    EXPECT_EQ(layer.conv, layers[i].conv);
    EXPECT_EQ(layer.output_layout.shape, layers[i].output_layout.shape);
    EXPECT_EQ(program.finish.clip, 0.1);
    EXPECT_EQ(program.finish.rounding, Rounding::toward_zero);
    EXPECT_EQ(program.sharing, programs[i].sharing);
    EXPECT_EQ(steps_of(program), steps_of(programs[i]));
  }
}

TEST_F(ProgramText, ReadsBackPasses) {
  const Hardware hardware = load_hardware("edge");
  std::vector<Program> programs;
  ProgramWriter writer(path_, hardware);
  for (Int seed = 0; seed < 60; ++seed) {
    RandomCase random(seed);
    programs.push_back(random_vector_program(random, hardware).program);
    programs.back().constant_weights = seed % 3 == 0;
    programs.back().stands_alone = false;
    const std::string name = std::to_string(seed);
    writer.add(seed % 2 ? linear_layer(name, 2, 3, 4, 5) : vector_layer(name, "add", {}),
               programs.back());
  }
  writer.commit();

  const ProgramFile file = read_programs(path_);
  ASSERT_EQ(file.layers.size(), programs.size());
  const auto heading = [](const Program& of) {
    return std::tie(of.region_elements, of.operands, of.constant_weights, of.input_zero,
                    of.weight_zero);
  };
  for (Int i = 0; const auto& [layer, program, line_of] : file.layers) {
    EXPECT_EQ(layer.name, std::to_string(i));
    EXPECT_FALSE(program.stands_alone);
    EXPECT_EQ(layer.conv.filters, i % 2 ? 5 : 0);
    EXPECT_TRUE(heading(program) == heading(programs[i])) << i;
    std::vector<Step> expected = steps_of(programs[i++]);
    for (Step& step : expected) {
      for (Transfer& transfer : step.transfers) {
        if (transfer.elements() == 1) transfer.dims.clear();
      }
    }
    EXPECT_TRUE(steps_of(program) == expected) << layer.name;
  }
}

TEST_F(ProgramText, ReadsTheManualsPassAndNamesTheLinesOfItsErrors) {
  const std::string manual = read_text_file(SYSTOLE_SOURCE_DIR "/docs/traces.md");
  const std::size_t first = manual.find("systole-program 3\n");
  sample_ = manual.substr(first, manual.find("```", first) - first);
  EXPECT_EQ(steps_of(read(sample_).layers.at(0).program), std::vector{VectorExample().step});

  const auto error = [&](const std::string& text) -> std::string {
    try {
      const ProgramFile file = read(text);
      try {
        validate(file.layers[0].program, file.hardware);
      } catch (const CommandError& fault) {
        return fmt::format(":{}: {}", file.layers[0].line_of(fault.place), fault.what());
      }
    } catch (const InputError& fault) {
      return fault.what();
    }
    return "none";
  };
  const std::vector<std::array<std::string_view, 3>> cases{
      {"pass twice", "Pass twice", "none"},
      {"=2,0", "=0x40000000,nan", "none"},
      {"pass twice", "layer twice", ":5: expected 'shape', not 'tensors'"},
      {"output=100", "output=-1", "the size of a tensor is -1"},
      {"r0,first", "r0,-frist", ":11: sources: unknown source 'frist'; did you mean 'first'?"},
      {",one", "", ":11: sources: 'r0,first' is not 3 sources"},
      {"=2,0", "=1e39,0", ":11: constants: '1e39' is not an fp32 number"},
      {"=2,0", "=0x,0", ":11: constants: '0x' is not"},
      {"target=1", "target=8", ":11: step 0, instruction 1: a register is 8"},
      {"load operand", "load operand index=1", ":13: step 0, transfer 0: it loads operand 1"},
      {"width=20", "width=21", ":14: step 0, vector 0: hazard"},
      {"  store", "instruction\n  store", ":17: a step's instructions come before"},
      {"    stream", "stream\nstream\nstream\nstream", ":22: a command has at most 7 streams"},
  };
  for (const auto& each : cases) EXPECT_THAT(error(edited(each[0], each[1])), HasSubstr(each[2]));
}

TEST_F(ProgramText, WritesABoxInItsShortestForm) {
  const Transfer transfer{.dims = {{2, 90}, {1, 7, 50}, {3, 8, 5}, {2, 4, 2}, {2, 1, 1}},
                          .bias = {}};
  Program program;
  program.set_steps({{{transfer}, {}}});
  ProgramWriter writer(path_, load_hardware("asv"));
  writer.add(linear_layer("a", 2, 3, 4, 5), program);
  writer.commit();
  EXPECT_THAT(read_text_file(path_), HasSubstr("load input box=2:90:50,3:8:5,2:4,2:1\n"));
}

TEST_F(ProgramText, MigratesVersion1) {
  const std::string stored = read_text_file(SYSTOLE_SOURCE_DIR "/tests/released/0.1.0/program.txt");
  const auto all_steps = [&](const std::string& text) {
    std::vector<std::vector<Step>> steps;
    for (const auto& entry : read(text).layers) steps.push_back(steps_of(entry.program));
    return steps;
  };
  const std::string today =
      std::regex_replace(stored, std::regex("packed_at=[0-9]+"), "packed=true");
  ASSERT_NE(today, stored);
  EXPECT_EQ(all_steps(stored), all_steps("systole-program 2" + today.substr(today.find('\n'))));
}

TEST_F(ProgramText, ReadsFilesAsPeopleSaveThem) {
  const std::vector<Step> expected = steps_of(read(sample_).layers.at(0).program);
  for (const std::string& text :
       {"\xEF\xBB\xBF" + sample_, edited("\n", "\r\n"), edited("\n", "  # note\n\n"),
        edited(" box=", "\tBOX="), edited("\nstep", "\n  Step"), edited("end\n", "end")}) {
    EXPECT_EQ(steps_of(read(text).layers.at(0).program), expected) << text;
  }
}

TEST_F(ProgramText, NamesTheLineAndCauseOfAnError) {
  const std::string long_line(kMaxProgramLineBytes, ' ');
  const std::vector<std::array<std::string_view, 3>> cases{
      {"program 2", "program 4", ":1: the version is '4'"},
      {"program 2", "program 1", ":22: unknown key 'packed'"},
      {"packed=true", "packed_at=0", ":22: unknown key 'packed_at'"},
      {"rows: 4", "rows: four", ":8: "},
      {"layer up", "layer [", ":12: expected the layer's name"},
      {"layer up\n", "layer up\r", ":12: lines end in a bare carriage return"},
      {"kernel=3", "kernel=0", ":13: kernel is 0"},
      {"conv_transpose", "linear", ":13: linear takes only"},
      {"  w input=2", "  h input=2", ":15: axis h is repeated"},
      {"shift=8", "shift=8 shift=9", ":16: shift is given twice"},
      {"shift=8", "shift = 8", ":16: write shift=VALUE"},
      {"shift=8", "shift=4294967296", ":16: shift: 4294967296 is out of range"},
      {"shift=8", "clip=nan", ":16: clip: 'nan' is not a number"},
      {"bytes=68", "bytes=1,024", ":18: bytes: '1,024' is not a whole number"},
      {"load input", "lod input", ":21: unexpected 'lod'; did you mean 'load'?"},
      {"load input", "store input", ":21: the output is stored"},
      {"box=8:1", "box=8", ":21: box: '8' is not of the form EXTENT:STRIDE"},
      {"box=8:1", "box=1:1,1:1,1:1,1:1,1:1,1:1,8:1", ":21: box: more than 6 dimensions"},
      {"box=8:1", "box=8:1:", ":21: box: '' is not a whole number"},
      {"box=8:1", "box=8:1:1:1", ":21: box: '1:1' is not a whole number"},
      {"compute ", "compute input.outer_strides=1,2 ", ":28: input.outer_strides: '1,2' is not 3"},
      {"box=8:1", long_line, ":21: the line is longer than the limit"},
      {"lanes=2", "lane=2", ":29: unknown key 'lane'; did you mean 'lanes'?"},
      {"end\n", "", "without its last line"},
      {"end\n", "end\nstep\n", ":36: unexpected 'step' after 'end'"},
      {"end\n", "layer up\n", ":35: an earlier layer is named 'up' too"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { read(edited(each[0], each[1])); },
                ThrowsMessage<InputError>(HasSubstr(each[2])));
  }
  for (std::size_t size = 0; size + 1 < sample_.size(); ++size) {
    EXPECT_THROW(read(sample_.substr(0, size)), InputError) << size;
  }
}

}  // namespace
}  // namespace systole
