#pragma once

#include "sim/io/workload/entry.h"

namespace systole {

// An entry as a call of one of ONNX's operators. It starts with the operands that `from` names.
class OperatorCall {
 public:
  explicit OperatorCall(const Entry& entry);

  std::vector<std::string> attribute_keys() const;
  void read_attributes();

  // Also reads the operands and the other keys that an activation lacks.
  void read_all(std::vector<std::string>& notices);

  Outputs add_to(Workload& workload);

 private:
  struct Attribute {
    std::string_view name;  // ONNX's
    expand::AttributeKind kind;
  };

  bool is_pool() const;

  std::vector<std::string_view> allowed_keys() const;
  void read_operand(std::size_t index, const std::optional<StoredTensor>& file);
  void read_own_input(const std::optional<StoredTensor>& file);
  void read_window();
  void name_outputs();
  void settle_types();

  const Entry& entry_;
  onnx_import::Node node_;
  const expand::Signature& signature_;
  std::vector<std::string> operand_keys_;
  std::map<std::string, Attribute> attributes_;  // by their keys
  std::vector<std::optional<expand::Argument>> operands_;
  std::optional<Node> own_input_;
};

// Fills in what ONNX asks for and an entry may leave out, such as a norm's learned parameters,
// which are then generated. `op` is the entry's.
void add_defaults(std::string_view op, onnx_import::Node& node,
                  std::vector<std::optional<expand::Argument>>& operands);

}  // namespace systole
