// Whether the emulator itself is being built with a sanitizer, as 0 or 1.
#pragma once

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define WARPSAN_THREAD_SANITIZER 1
#else
#define WARPSAN_THREAD_SANITIZER 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define WARPSAN_ADDRESS_SANITIZER 1
#else
#define WARPSAN_ADDRESS_SANITIZER 0
#endif

#if WARPSAN_THREAD_SANITIZER
extern "C" void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" void AnnotateIgnoreReadsEnd(const char* file, int line);
#endif

namespace warpsan {

// While this lives, ThreadSanitizer sees no access of this thread. It is for the checked program's own bytes,
// which that program may race on, and for their marks.
struct [[maybe_unused]] ProgramsOwnAccess {
#if WARPSAN_THREAD_SANITIZER
  ProgramsOwnAccess() { AnnotateIgnoreReadsBegin(__FILE__, __LINE__); }
  ~ProgramsOwnAccess() { AnnotateIgnoreReadsEnd(__FILE__, __LINE__); }
#endif
};

}  // namespace warpsan
