#!/usr/bin/env bash
# archive.sh ARCHIVE: unpacks what `./x dist` has built, and uses it as somebody without Rust or a JDK would.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)

fail() { printf 'archive.sh: %s\n' "$*" >&2; exit 1; }

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/my tools" "$scratch/work"
tar -xzf "$1" -C "$scratch/my tools"
cd "$scratch/my tools"/siphon-*
home=$PWD

for file in site/index.html site/book/index.html site/api/{java,rust}/index.html site/openjdk-notices.txt \
    class-library/legal/java.base/ASSEMBLY_EXCEPTION; do
    [[ -s $file ]] || fail "$file is missing"
done
[[ -z $(find . -type l -o -name '*.so') ]] || fail "it holds a link or a shared library"

cd "$scratch/work"
ln -s "$home/bin/siphon" siphon
cat >Main.java <<'END'
void main() throws Exception {
    IO.println(System.getProperty("java.home"));
    IO.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")).getHour());
    IO.println(javax.crypto.Cipher.getInstance("AES").getBlockSize());
    // The boot image was made with the class library in another folder.
    IO.println(Object.class.getResourceAsStream("Object.class").read());
    IO.println(Files.size(Path.of(URI.create("jrt:/java.base/java/lang/Object.class"))) > 0);
    IO.println(java.util.spi.ToolProvider.findFirst("javac").get().run(System.out, System.out, "--release", "17", "Old.java"));
}
END
echo 'class Old { java.util.List<java.sql.Date> dates; }' >Old.java
output=$(env -i HOME="$scratch" ./siphon Main.java 2>&1)
[[ $output == "$home/class-library"$'\n9\n16\n202\ntrue\n0' ]] || fail "the program has printed: $output"
[[ ! -e $scratch/.cache ]] || fail "the first run has not used the archive's boot image"

# course EXPECTED ARGUMENT...: the tool must print that text.
course() {
    output=$(env -i HOME="$scratch" "$home/bin/siphon-course" "${@:2}" 2>&1) || true
    [[ $output == *"$1"* ]] || fail "siphon-course ${*:2} has printed: $output"
}

[[ -z $(find "$home" -name solution) ]] || fail "it holds a solution"
course "0 of 1 tests passed" check template arithmetic
cp "$repository"/book/exercises/template/solution/*.java work/template/
course "template         10 of 10" grade template

# A lecturer sets an exercise in Java alone, and publishes it.
cp -R "$repository/tests/course/exercises" mine
cp -R "$repository/tests/course/gcd-answer" mine/gcd/solution
course "4 of 4 runs natively ended as they should" prove gcd --exercises mine
course "Published 2 of the exercises" publish public gcd template --exercises mine
if [[ ! -s public/book/index.html ]] || cmp -s public/course.bin "$home/site/course.bin"; then
    fail "the published site is wrong"
fi
