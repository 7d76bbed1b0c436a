/* What a program can tell warpsan about itself. Under any other compiler these add no code.
 *
 * The file includes nothing, so a project can keep a copy for its builds with nvcc.
 */
#ifndef WARPSAN_ANNOTATIONS_H
#define WARPSAN_ANNOTATIONS_H

#if defined(__WARPSAN__) && defined(__CUDA__)

namespace warpsan {
/* The compiler knows this function by its name. */
template <class Evaluate>
__attribute__((host, device, always_inline)) inline auto warpsan_deliberate_race(Evaluate evaluate)
    -> decltype(evaluate()) {
  return evaluate();
}
}  // namespace warpsan

/* The value of the expression. A race between threads of a launch is no finding if one access is made in it.
 */
#define WARPSAN_DELIBERATE_RACE(...) ::warpsan::warpsan_deliberate_race([&] { return (__VA_ARGS__); })

#else
#define WARPSAN_DELIBERATE_RACE(...) (__VA_ARGS__)
#endif

#if defined(__WARPSAN__)

#ifdef __cplusplus
extern "C" {
#endif
void __warpsan_pool_alloc(const volatile void* piece, __SIZE_TYPE__ bytes);
void __warpsan_pool_free(const volatile void* piece);
#ifdef __cplusplus
}
#endif

/* For host code that hands out pieces of a CUDA allocation. Launches from now on are held to each piece. */
#define WARPSAN_POOL_ALLOC(piece, bytes) __warpsan_pool_alloc((piece), (bytes))
#define WARPSAN_POOL_FREE(piece) __warpsan_pool_free(piece)

#else
#define WARPSAN_POOL_ALLOC(piece, bytes) ((void)sizeof(piece), (void)sizeof(bytes))
#define WARPSAN_POOL_FREE(piece) ((void)sizeof(piece))
#endif

#endif
