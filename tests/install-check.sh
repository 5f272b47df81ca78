#!/bin/sh
# Usage: install-check.sh ARCHIVE, in a clone. Installs from the archive and from a package made of it, each
# into a scratch prefix. Then deletes the sources, and uses both as a user other than root.
set -eu
scratch=$(mktemp -d "${TMPDIR:-/tmp}/nova-install-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM HUP
chmod 755 "$scratch"

# The archive holds what a clone does, so one build stands for both.
mkdir "$scratch/sources"
tar -xzf "$1" -C "$scratch/sources" --strip-components=1
git -c advice.detachedHead=false clone -q . "$scratch/clone"
diff -r --exclude=.git "$scratch/clone" "$scratch/sources"

(
    cd "$scratch/sources"
    umask 077
    make -s BUILD=build CFLAGS=-O0 install PREFIX="$scratch/from archive"
    make -s BUILD=build CFLAGS=-O0 deb
    dpkg-deb --field build/*.deb Depends | grep -q libsqlite3
    mv build/*.deb "$scratch/package.deb"
    make -s BUILD=build CFLAGS=-O0 install PREFIX="$scratch/removed"
    make -s uninstall PREFIX="$scratch/removed"
    test -z "$(find "$scratch/removed" -type f)"
)
rm -rf "$scratch/sources" "$scratch/clone"

# dpkg is given a root of its own. A copy of the system's list of packages lets it check the dependencies.
mkdir -p "$scratch/from-deb/var/lib/dpkg/updates" "$scratch/from-deb/var/lib/dpkg/info"
cp /var/lib/dpkg/status "$scratch/from-deb/var/lib/dpkg"
cp /var/lib/dpkg/info/format "$scratch/from-deb/var/lib/dpkg/info"
PATH=$PATH:/usr/sbin:/sbin dpkg --root="$scratch/from-deb" --log=/dev/null --force-not-root --no-triggers \
    --install "$scratch/package.deb" >"$scratch/dpkg.log" 2>&1 || { tail "$scratch/dpkg.log" >&2; exit 1; }

as_user=
[ "$(id -u)" != 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups"
for prefix in "$scratch/from archive" "$scratch/from-deb/usr"; do
    home=$(mktemp -d "$scratch/home-XXXXXX")
    chmod 777 "$home"
    cd "$home"
    $as_user env -i HOME="$home" TMPDIR="$home" PATH="$prefix/bin:/usr/bin:/bin" PREFIX="$prefix" bash -eu -o pipefail <<'END'
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
holds() { grep -F -- "$1" >/dev/null; }
cp -R "$PREFIX/share/doc/nova-compiler/examples/audited/." .
nova build checksum.nova --explain-bounds-checks 2>&1 | holds removed
./checksum | holds 300286872
nova explain N0205 | holds 'N0205:'
nova verify checksum.nova --evidence checksum.evidence.tsv --reproduce | holds verified
nova audit summary checksum.evidence.tsv | holds bounds
nova audit report checksum.evidence.tsv -o report.html 2>&1 | holds 'checked every record'
nova audit query --db store.db 'SELECT compiler FROM builds' checksum.evidence.tsv | holds 0.
make -s -I "$PREFIX/include" analysis-check | holds passed
MANWIDTH=100 man -M "$PREFIX/share/man" nova | holds --depfile
. "$PREFIX/share/bash-completion/completions/nova"
COMP_WORDS=(nova ver) COMP_CWORD=1
_nova
test "${COMPREPLY[*]}" = verify
END
    echo "${prefix#"$scratch/"}: works"
done
