// The checks of <warpsan/testing.h> as assertions of Catch2, version 2 or 3.
//
// A REQUIRE that fails ends the test case, and a CHECK goes on. The code comes last, and may hold commas,
// launches and Catch2's own assertions.
#pragma once

// Where both versions are installed, WARPSAN_CATCH2_VERSION chooses. warpsan_add_test defines it.
#if !(defined(WARPSAN_CATCH2_VERSION) && WARPSAN_CATCH2_VERSION == 2) && \
    __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "testing.h"

// Takes any verdict, such as one with a comparison of your own.
#define WARPSAN_REQUIRE(...) WARPSAN_DETAIL_ASSERT(FAIL, __VA_ARGS__)
#define WARPSAN_CHECK(...) WARPSAN_DETAIL_ASSERT(FAIL_CHECK, __VA_ARGS__)

// These take statements.
#define WARPSAN_REQUIRE_CLEAN(...) WARPSAN_REQUIRE(::warpsan::testing::check_clean([&] { __VA_ARGS__; }))
#define WARPSAN_CHECK_CLEAN(...) WARPSAN_CHECK(::warpsan::testing::check_clean([&] { __VA_ARGS__; }))

#define WARPSAN_REQUIRE_CLEAN_UNDER(schedules, ...) \
  WARPSAN_REQUIRE(::warpsan::testing::check_clean(schedules, [&] { __VA_ARGS__; }))
#define WARPSAN_CHECK_CLEAN_UNDER(schedules, ...) \
  WARPSAN_CHECK(::warpsan::testing::check_clean(schedules, [&] { __VA_ARGS__; }))

#define WARPSAN_REQUIRE_FINDING(kind, ...) \
  WARPSAN_REQUIRE(::warpsan::testing::check_finding(kind, [&] { __VA_ARGS__; }))
#define WARPSAN_CHECK_FINDING(kind, ...) \
  WARPSAN_CHECK(::warpsan::testing::check_finding(kind, [&] { __VA_ARGS__; }))

// These take an expression whose values can be compared with ==.
#define WARPSAN_REQUIRE_SAME_RESULT(schedules, ...) \
  WARPSAN_REQUIRE(::warpsan::testing::check_same_result(schedules, [&] { return __VA_ARGS__; }))
#define WARPSAN_CHECK_SAME_RESULT(schedules, ...) \
  WARPSAN_CHECK(::warpsan::testing::check_same_result(schedules, [&] { return __VA_ARGS__; }))

#define WARPSAN_REQUIRE_RESULT_VARIES(schedules, ...) \
  WARPSAN_REQUIRE(::warpsan::testing::check_result_varies(schedules, [&] { return __VA_ARGS__; }))
#define WARPSAN_CHECK_RESULT_VARIES(schedules, ...) \
  WARPSAN_CHECK(::warpsan::testing::check_result_varies(schedules, [&] { return __VA_ARGS__; }))

#ifdef CATCH_CONFIG_PREFIX_ALL
#define WARPSAN_DETAIL_CATCH(name) CATCH_##name
#else
#define WARPSAN_DETAIL_CATCH(name) name
#endif

#define WARPSAN_DETAIL_ASSERT(fail, ...)                               \
  do {                                                                 \
    const ::warpsan::testing::Verdict warpsan_verdict = (__VA_ARGS__); \
    if (warpsan_verdict.status == warpsan_verdict.failed)              \
      WARPSAN_DETAIL_CATCH(fail)(warpsan_verdict.text);                \
    else if (warpsan_verdict.status == warpsan_verdict.skipped)        \
      WARPSAN_DETAIL_CATCH(WARN)(warpsan_verdict.text);                \
    else                                                               \
      WARPSAN_DETAIL_CATCH(SUCCEED)();                                 \
  } while (false)
