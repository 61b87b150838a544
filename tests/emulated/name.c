// Prints what kf_opens picks.
#include <keyfit.h>
#include <stdio.h>

int main(void) {
    return puts(kf_opens_name()) < 0;
}
