# shellcheck shell=bash
# What needs no emulation here, by the kernel's word and not by keyfit's own.

# cpu_has FLAG…
cpu_has() {
    local flag
    for flag; do
        grep -qw "$flag" /proc/cpuinfo || return
    done
}

cpu_has_icelake() {
    cpu_has avx512{f,dq,cd,bw,vl,vbmi,_vbmi2,_bitalg,_vpopcntdq} gfni
}
