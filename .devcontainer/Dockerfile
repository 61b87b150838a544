# Debian 13 on the host's own architecture, with every tool installed.
FROM buildpack-deps:trixie-scm
COPY toolchain extras /packages/
RUN apt-get update \
    && cat /packages/* | xargs apt-get install --yes --no-install-recommends \
    && rm -rf /var/lib/apt/lists/*
# The checkout belongs to a user of the host.
RUN git config --system safe.directory '*'
