// Every function of the driver API but those for tensor maps, as WARPSAN_CALL(name, suffix, since, (parameters)).
// The library exports it as `name` and `suffix` joined, and `since` is the CUDA version that brought this form.
// WARPSAN_OTHER_CALL is a form that the plain name does not mean.
#include "arrays.inc"
#include "devices.inc"
#include "graphs.inc"
#include "interop.inc"
#include "launch.inc"
#include "memory.inc"
#include "modules.inc"
#include "streams.inc"
