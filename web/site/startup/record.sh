#!/usr/bin/env bash
# Rewrites boot.txt and javac.txt: the classes that the site downloads ahead. It runs the siphon command, which
# loads what the browser's VM loads. Run it again when booting changes, or with a new version of the JDK.
set -euo pipefail
export LC_ALL=C.UTF-8
cd "$(dirname "$0")"
root=../../..
siphon=${SIPHON:-${CARGO_TARGET_DIR:-$root/target}/release/siphon}
samples=("$root"/tests/programs/language/{Typical,Patterns,CompactSource}.java "$root/web/ui/src/Main.java" Sample.java)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Requests are as web/java/src/siphon/compiler/Server.java reads them.
int() { printf '%b' "$(printf '%08x' "$1" | sed 's/../\\x&/g')"; }
text() { int "${#1}" && printf %s "$1"; }
request() { int 1 && text -verbose && int 1 && text "${1##*/}" && int "$(wc -c <"$1")" && cat "$1" && int 0; }

# Picks out the classes that the VM has loaded, and those that javac has read.
names() {
    # shellcheck disable=SC2016
    grep -aoE ' loaded [[:alnum:].$_]+$|\[loading [[:alnum:]/$_]+\.class' |
        sed -E 's/^.* //; s/\.class$//; s|/|.|g' | grep -E '^(java|javax|jdk|sun|com\.sun)\.' | sort -u
}

"$JAVA_HOME/bin/javac" -d "$scratch" "${samples[@]}" "$root/web/java/src/siphon/standby/Rehearsal.java"
{
    # Siphon loads its first classes before it can print their names. HotSpot starts with the same ones.
    "$JAVA_HOME/bin/java" -Xshare:off -Xlog:class+load::none --version | awk '{ print " loaded " $1 }'
    for class in Typical Patterns CompactSource Sample; do
        # Sample ends with an exception.
        echo 5 bob | "$siphon" -verbose:class -cp "$scratch" "$class" 2>/dev/null || true
    done
} | names >boot.txt

echo 'class Wrong { int x = ""; void f() { missing(); } }' >"$scratch/Wrong.java"
for source in "${samples[@]}" "$scratch/Wrong.java"; do request "$source"; done |
    # The server ends with an exception when its input does.
    { "$siphon" -verbose:class --add-exports=java.base/jdk.internal.jimage=ALL-UNNAMED \
        -cp "$root/web/java/classes" siphon.compiler.Server 2>/dev/null || true; } |
    names | comm -23 - boot.txt >javac.txt
wc -l boot.txt javac.txt
