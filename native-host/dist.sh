#!/usr/bin/env bash
# dist.sh TARGET: packs what `./x dist` has built in the target folder, with the class library at JAVA_HOME.
# It prints the archive's path.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1

version=$(cargo pkgid --package siphon | sed 's/.*[#@]//')
name=siphon-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
staging=$(mktemp -d "$target/staging.XXXXXX")
trap 'rm -rf "$staging"' EXIT
folder=$staging/$name
library=$folder/class-library

mkdir -p "$folder/bin" "$folder/lib" "$library/lib" "$target/dist"
cp "$target"/release/{siphon,siphon-course} "$folder/bin/"
cp "$target/siphon-api.jar" "$target/release/siphon-examiner" "$folder/lib/"
cp -RL "$target/site" "$folder/site"
cp LICENSE-APACHE LICENSE-MIT "$folder/"
cp native-host/dist-readme.txt "$folder/README.txt"
cargo tree --locked -p siphon-examiner -p siphon-course --edges normal,no-proc-macro --prefix none --format '{p}: {l}' |
    sed -e '/^siphon/d' -e '/^$/d' -e 's/ (\*)$//' | sort -u >"$folder/CRATES.txt"

# The exercises that can be done in Java, with no solutions and nothing of the Rust track.
mkdir "$folder/exercises"
for starter in book/exercises/*/starter; do
    [[ -z $(find "$starter" -name '*.java') ]] || cp -R "$(dirname "$starter")" "$folder/exercises/"
done
rm -rf "$folder"/exercises/*/{solution,stand-ins,hints-rust.md}
find "$folder/exercises" -name '*.rs' -delete

# Only data: none of the JDK's programs or shared libraries. Debian's JDK has links to files outside its folder.
cp -RL "$JAVA_HOME"/{release,conf,legal} "$library/"
cp -RL "$JAVA_HOME"/lib/{modules,tzdb.dat,security,ct.sym,jrt-fs.jar} "$library/lib/"
[[ ! -f $JAVA_HOME/NOTICE ]] || cp "$JAVA_HOME/NOTICE" "$library/"
chmod -R u+w "$library"

"$folder/bin/siphon" --install-boot-image
rm "$folder"/lib/siphon/*/lock
# The command trusts an image only if nobody can write to it who cannot write to the command.
chmod -R go-w "$folder"

tar -czf "$staging/archive" -C "$staging" "$name"
mv "$staging/archive" "$target/dist/$name.tar.gz"
echo "$target/dist/$name.tar.gz"
