#pragma once

#include "sim/cli/arguments.h"

// The options that several commands share.
namespace systole::option {

inline constexpr Option kHardware{"hw", "NAME|FILE",
                                  "built-in hardware, YAML or a SCALE-Sim .cfg (default: asv)"};
inline constexpr Option kSet{"set", "KEY=VALUE",
                             "change a hardware key, such as array.rows=32; repeatable", true};
inline constexpr Option kEngine{"engine", "ENGINE",
                                "analytic (default), or one that computes and checks values: "
                                "transaction, cycle, rtl, chip"};
inline constexpr Option kNoCheck{"no-check", "", "skip the golden reference"};
inline constexpr Option kLowering{
    "lowering", "LOWERING",
    "for transposed convolutions: auto (default), zero_insert, subconv, shared, packed, scatter"};
inline constexpr Option kObjective{"objective", "OBJECTIVE",
                                   "what to minimise: cycles (default), energy, edp"};
inline constexpr Option kLayers{"layers", "GLOB", "only the layers whose names match"};
inline constexpr Option kInputShape{"input-shape", "NAME=1x3x64x64",
                                    "the size of an ONNX input or tensor; repeatable", true};
inline constexpr Option kInput{"input", "NAME=FILE",
                               "the values of an ONNX input, as .npy; repeatable", true};
inline constexpr Option kMapping{"mapping", "FILE", "use these mappings instead of searching"};
inline constexpr Option kSaveMapping{"save-mapping", "FILE",
                                     "write the chosen mappings as editable YAML"};
inline constexpr Option kSaveOutput{"save-output", "FILE",
                                    "write the final output (.npy) or every layer's (.npz)"};
inline constexpr Option kExpect{"expect", "FILE",
                                "compare the final output (.npy) or named ones (.npz) with yours"};
inline constexpr Option kTolerance{"tolerance", "X",
                                   "for --expect, as a share of the largest expected value"};
inline constexpr Option kSeed{"seed", "N", "for generated tensors (default: 1)"};
inline constexpr Option kJson{"json", "", "print JSON instead of tables"};
inline constexpr Option kOut{"out", "DIR", "write report.json, layers.csv and report.html"};
inline constexpr Option kTrace{"trace", "KIND",
                               "with --out, also write: program, timeline, dram, or the RTL's "
                               "waves; repeatable",
                               true};
inline constexpr Option kRtlDir{"rtl-dir", "DIR", "use this copy of the RTL sources"};

}  // namespace systole::option
