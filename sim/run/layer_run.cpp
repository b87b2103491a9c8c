#include "sim/run/layer_run.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace systole {

template <typename Archive>
void serialize(Archive& archive, EngineResult& result) {
  archive(result.engine, cereal::binary_data(&result.counters, sizeof result.counters),
          result.check, result.failure, result.output_hash, result.saturated);
}

template <typename Archive>
void save(Archive& archive, const Tensor& tensor) {
  archive(tensor.format(), tensor.size(),
          cereal::binary_data(tensor.bytes().data(), tensor.bytes().size()));
}

template <typename Archive>
void load(Archive& archive, Tensor& tensor) {
  Format format{};
  Int size = 0;
  archive(format, size);
  tensor = Tensor(format, {size});
  archive(cereal::binary_data(tensor.bytes().data(), tensor.bytes().size()));
}

template <typename Archive>
void serialize(Archive& archive, LayerRun& run) {
  archive(cereal::binary_data(&run.sums, sizeof run.sums), run.generated, run.trial.engines,
          run.trial.output);
}

std::string to_bytes(const LayerRun& run) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(run);
  return std::move(stream).str();
}

LayerRun from_bytes(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  LayerRun run;
  cereal::BinaryInputArchive{stream}(run);
  return run;
}

}  // namespace systole
