#include "sim/cli/options.h"
#include "sim/cli/workload_job.h"

namespace systole {

Command verify_command() {
  return {
      .name = "verify",
      .operand = "WORKLOAD",
      .summary = "check all five engines against each other and the golden reference",
      .details =
          "Runs each layer on the analytic, transaction, cycle, rtl and chip engines. Their "
          "cycles\n"
          "and counters must be equal, and their values the golden reference's. The SystemC array\n"
          "and its RTL are compared on every cycle. Hardware too large for chip runs without it.\n"
          "WORKLOAD is a built-in name, a YAML file, an .onnx model or a SCALE-Sim .csv.",
      .options = workload_options({option::kLowering}),
      .examples = {"systole verify dcgan",
                   "systole verify dcgan --set array.dataflow=os --lowering scatter --seed 7",
                   "systole verify net.yaml --rtl-dir my-rtl --out debug --trace waves"},
      .run = [](const Arguments& arguments) { return run_workload(arguments, ReportKind::verify); },
  };
}

}  // namespace systole
