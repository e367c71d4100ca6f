#!/bin/sh
# api.sh JAVADOC...: puts the documentation of the Java API and of the Rust API in target/site/api/.
# The arguments are the command that runs javadoc.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=web/env.sh
. web/env.sh

sources=vm/jdk/java/src
java_pages=$site/api/java
if [ ! -d "$java_pages" ] || [ -n "$(find "$sources" web/api.sh -newer "$java_pages")" ]; then
    rm -rf "$java_pages" "$java_pages.partial"
    "$@" -quiet -notimestamp --no-fonts -Xdoclint:all,-missing -encoding UTF-8 \
        -windowtitle "Siphon's Java API" -doctitle "Siphon's Java API" \
        -d "$java_pages.partial" -sourcepath "$sources" siphon siphon.exam siphon.jit siphon.jit.ir
    mv "$java_pages.partial" "$java_pages"
fi

# In the site's target folder, it does not have to wait for a build of the command.
wasm_cargo doc --no-deps -p siphon-jit -p siphon-core -p siphon-emit -p siphon-intrinsics -p siphon-optimizing \
    -p siphon-classfile -p siphon-layout
rm -rf "$site/api/rust"
cp -R "$wasm_output/../doc" "$site/api/rust"
# rustdoc writes no first page. Each crate's page lists the others.
cat >"$site/api/rust/index.html" <<'END'
<!doctype html>
<title>Siphon's Rust API</title>
<meta http-equiv="refresh" content="0; url=siphon_jit/index.html">
<a href="siphon_jit/index.html">siphon_jit</a>
END
