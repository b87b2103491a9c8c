#pragma once

#include <memory>
#include <systemc>

namespace systole {

// SystemC elaborates only once in a context, so each simulation gets a new one. It must outlive the
// modules, and no thread may be left suspended in it.
class FreshContext {
 public:
  FreshContext() { sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = &*context_; }
  ~FreshContext() {
    context_.reset();
    sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = outer_;
  }

 private:
  sc_core::sc_simcontext* outer_ = sc_core::sc_curr_simcontext;
  std::unique_ptr<sc_core::sc_simcontext> context_ = std::make_unique<sc_core::sc_simcontext>();
};

}  // namespace systole
