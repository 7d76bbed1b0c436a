// What a script's adapters ask of the run as a whole. See abi/scripts.h.
#include "runtime/session/session.h"

#include "abi/scripts.h"
#include "runtime/context/context.h"

using namespace warpsan;

void __warpsan_choose_arch(unsigned arch) { modules().require_arch(arch); }

void __warpsan_note(const char* text) { note(text); }

void __warpsan_report_unsupported(const char* what) {
  runtime::call([&] { runtime::unsupported(what); }, "this script");
}

void __warpsan_refuse(const char* reason) { refuse_to_run(reason); }

int __warpsan_has_launched() {
  const std::lock_guard lock(runtime::context().scheduler.mutex());
  return runtime::context().scheduler.has_had_launch();
}

int __warpsan_is_error(const char* kind) {
  return options().strict || severity_of(kind_named(kind).value_or(Kind::unsupported)) == Severity::error;
}
