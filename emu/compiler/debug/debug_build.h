// What -G adds to the way of the device module. Call the members in their order.
//
// Invariant: a debug build has the checks, the traits and so the schedules of any other build.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/debug/variable_copies.h"
#include "compiler/ir/device_code.h"

namespace warpsan::compiler {

class DebugBuild {
 public:
  // Takes the module as clang made it.
  DebugBuild(Module& device, SourceMap& sources);

  // For flatten().
  VariableCopies& copies() { return copies_; }
  void after_flattening();
  // Lets the runtime stop at any access. Before the checks are added.
  static void watch_accesses(const Effects& effects, FunctionContext& context);
  void finish(const DeviceCode& code, const Module& host);

 private:
  void settle_lines(Function& function);

  Module& device_;
  SourceMap& sources_;
  VariableCopies copies_{sources_};
};

}  // namespace warpsan::compiler
