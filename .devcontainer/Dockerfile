# Debian 13 on the host's own architecture, with every tool installed.
FROM buildpack-deps:trixie-scm
COPY toolchain extras /packages/
RUN apt-get update \
    && cat /packages/* | xargs apt-get install --yes --no-install-recommends sudo \
    && rm -rf /var/lib/apt/lists/*
# On some hosts the checkout seems to belong to another user.
RUN git config --system safe.directory '*'
# What is written to the checkout must belong to the host's user. A dev container takes on that
# user's number by itself; with plain Docker, build with --build-arg USER_ID="$(id -u)".
ARG USER_ID=1000
RUN useradd --create-home --shell /bin/bash --uid "$USER_ID" dev \
    && echo 'dev ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/dev
USER dev
