// Compiled with ROWS, COLS and OPERAND_BYTES defined, beside Verilator's output.
#include "harness.h"

#include <cstring>
#include <stdexcept>

#include "Vsystolic_array.h"
#include "model.h"

namespace systole {
namespace {

template <int kLanes, typename Port, typename ValidPort>
void drive(Port& port, ValidPort& valid_port, const std::byte* elements,
           const std::uint8_t* valid) {
  std::memcpy(bytes_of(port), elements, kLanes * OPERAND_BYTES);
  unsigned char bits[(kLanes + 7) / 8] = {};
  for (int i = 0; i < kLanes; ++i) bits[i / 8] |= valid[i] << i % 8;
  std::memcpy(bytes_of(valid_port), bits, sizeof bits);
}

template <typename Top>
auto drive_zeros(Top* top, const Harness::Pins& pins)
    -> decltype(void(top->row_zero_i), void(top->col_zero_i)) {
  top->row_zero_i = pins.row_zero;
  top->col_zero_i = pins.col_zero;
}

// For an array without those ports.
void drive_zeros(void* /*top*/, const Harness::Pins& pins) {
  if (pins.row_zero == 0 && pins.col_zero == 0) return;
  throw std::runtime_error(
      "these operands have zero points, for which it needs row_zero_i and col_zero_i");
}

using ArrayModel = Model<Vsystolic_array>;

// Every PE of a large array would take about 100 KB a cycle.
const ArrayModel::Scopes kFirstRow{{1, "TOP"}, {99, "TOP.systolic_array.g_row[0]"}};

class VerilatedHarness final : public Harness {
 public:
  explicit VerilatedHarness(std::ostream* waves)
      : model_(waves, ROWS * COLS > 64 ? kFirstRow : ArrayModel::Scopes{}) {}

  void reset() override {
    top_.beat_i = top_.swap_i = 0;
    model_.reset();
  }

  void tick(const Pins& pins, std::uint64_t cycle) override {
    drive<ROWS>(top_.row_i, top_.row_valid_i, pins.row, pins.row_valid);
    drive<COLS>(top_.col_i, top_.col_valid_i, pins.col, pins.col_valid);
    drive_zeros(&top_, pins);
    top_.beat_i = pins.beat;
    top_.swap_i = pins.swap;
    model_.fall(cycle);

    std::memcpy(pins.sum, bytes_of(top_.sum_o), COLS * 4);
    const unsigned char* valid = bytes_of(top_.sum_valid_o);
    for (int c = 0; c < COLS; ++c) pins.sum_valid[c] = valid[c / 8] >> c % 8 & 1;
    model_.rise();
  }

  void flush_waves() override { model_.flush_waves(); }

 private:
  ArrayModel model_;
  Vsystolic_array& top_ = model_.top();
};

}  // namespace

Harness* systole_make_harness(std::ostream* waves) { return new VerilatedHarness(waves); }

}  // namespace systole
