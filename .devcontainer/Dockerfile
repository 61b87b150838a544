# ./run fetches the rest. The tools are for x86-64, which Docker emulates on Apple silicon.
FROM --platform=linux/amd64 buildpack-deps:bookworm-scm
