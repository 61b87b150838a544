// Is handed its vectors and does nothing else: what the judge's signature costs.
#include <vector>

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is the judge's.
bool solution(std::vector<std::vector<int>> key, std::vector<std::vector<int>> lock) {
    // Or the compiler would leave the copying out.
    __asm__ volatile("" : : "r"(key.data()), "r"(lock.data()) : "memory");
    return false;
}
