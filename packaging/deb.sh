#!/bin/sh
# Usage: deb.sh ROOT VERSION PACKAGE. Makes a Debian package of the tree that is installed under ROOT.
set -eu
umask 022
root=$1

# The maintainer is whoever builds the package.
name=${DEBFULLNAME:-$(git config user.name 2>/dev/null || id -un)}
address=${DEBEMAIL:-$(git config user.email 2>/dev/null || echo "$(id -un)@localhost")}

strip --remove-section=.comment --remove-section=.note "$root/usr/bin/nova"
gzip -9n "$root/usr/share/man/man1/nova.1"

# dpkg-shlibdeps runs only in a source package.
mkdir "$root/debian" "$root/DEBIAN"
: >"$root/debian/control"
libraries=$(cd "$root" && dpkg-shlibdeps -O usr/bin/nova)
rm -r "$root/debian"

size=$(du -ks --apparent-size "$root" | cut -f1)
(cd "$root" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k2) >"$root/DEBIAN/md5sums"

# OpenStack's client also has a /usr/bin/nova.
cat >"$root/DEBIAN/control" <<END
Package: nova-compiler
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: $name <$address>
Installed-Size: $size
Depends: ${libraries#*=}, gcc | clang, libc6-dev
Conflicts: python3-novaclient
Suggests: ccache, gdb, make
Section: devel
Priority: optional
Description: optimising compiler for the memory-safe language Nova
 Its passes write a record, with a proof, for every decision. A small checker
 verifies those records before the C backend uses them, and audit commands turn
 them into summaries, diffs, gates and reports.
END
dpkg-deb --root-owner-group --build "$root" "$3"
