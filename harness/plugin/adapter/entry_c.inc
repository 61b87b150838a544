// Follows a C solution in its translation unit, so that a static entry point is in reach.
#define KF_TAKES(type, grid) type(*)(grid *, grid *) : 1
_Static_assert(_Generic(&KF_SOLUTION, KF_TAKES(_Bool, const kf_grid), KF_TAKES(_Bool, kf_grid),
                        KF_TAKES(int, const kf_grid), KF_TAKES(int, kf_grid), default: 0),
               "the entry point has another signature");

// Under `check`, one that may change its arguments is never given one grid as both.
const _Bool kf_promises_not_to_write = _Generic(&KF_SOLUTION, KF_TAKES(_Bool, const kf_grid),
                                                KF_TAKES(int, const kf_grid), default: 0);

_Bool kf_call_solution(const kf_grid *kf_key, const kf_grid *kf_lock) {
#ifdef KF_ENTRY // in a build, whose grids are read-only
    if (!kf_promises_not_to_write) {
        kf_grid kf_own_key = *kf_key, kf_own_lock = *kf_lock;
        return KF_SOLUTION(&kf_own_key, &kf_own_lock);
    }
#endif
    return KF_SOLUTION((kf_grid *)kf_key, (kf_grid *)kf_lock);
}
