# shellcheck shell=bash
# An apt-get that asks nothing, and does not wait long for the network or for its lock.

apt_get() {
    DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes \
        -o Acquire::Retries=2 -o Acquire::http::Timeout=30 -o Acquire::https::Timeout=30 \
        -o DPkg::Lock::Timeout=60 -o Dpkg::Use-Pty=false -o Dpkg::Options::=--force-confold \
        "$@" </dev/null
}
