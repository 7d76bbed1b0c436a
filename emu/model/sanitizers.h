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
