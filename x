#!/usr/bin/env bash
# Builds, runs and tests Siphon, and gets the tools that are missing. `./x help` lists the commands.
#
# Each need_* function uses a tool that is installed, then micromamba, then rustup or the system's package
# manager, and otherwise says what to install. Written for bash 3.2, which macOS has.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/siphon
target=${CARGO_TARGET_DIR:-$root/target}
[[ $target == /* ]] || target=$PWD/$target
export CARGO_TARGET_DIR=$target

minimum_rust=1.95
conda_rust=1.96.0
conda_jdk=25.0.2
# The command must have exactly the version of the crate.
wasm_bindgen=0.2.130
aarch64="aarch64-unknown-linux-gnu"

help() {
    cat <<'END'
usage: ./x COMMAND

  play [PORT]    build the playground and the book, and serve them on this machine
  play --with NAME [PORT]
                 the same, with your code for an exercise in the VM
  course ...     list, check, grade and publish the exercises; `./x course help` says how
  doctor         name each tool that is missing, and how to get it
  run ARGS...    build the siphon command and run it, as in `./x run Main.java`
  build          build target/release/siphon with its boot image, target/siphon-api.jar and target/site/
  dist           pack those with the class library and the course, in an archive under target/dist/
  test [FILTER]  run every test; with FILTER, only the command's tests whose names contain it
  test --aarch64 [FILTER]
                 cross-build the command, and run the Java tests with tiers on under qemu-user (Linux only)
  bench [NAME...] [--seconds N] [--native | --browser] [--firefox] [--skip-workloads | --start-up]
                 time the workloads, the everyday jobs, a long loop and whole programs beside HotSpot
  bench --everyday [NAME...] [--seconds N] [--native | --browser]
                 time only the everyday jobs, or those with these names
  bench --plug-ins [NAME...] [--native | --browser]
                 time a tier in Java against the same in Rust, and an edit of one in the browser
  bench --scaling [WORD...]
                 measure time and memory with ten times the classes, heap, threads and code
  fuzz [--seeds FROM..TO] [--mode MODE | --classes]
                 compare with OpenJDK on random programs or damaged classes, and keep those that fail in target/fuzz/
  fuzz --parsers [COUNT]
                 give each parser that many damaged inputs, by default a million
  bisect ARGS... find the method and the pass that make `./x run ARGS...` go wrong
  lint           run rustfmt, clippy, tsc and shellcheck
  help           show this text

Missing tools are installed in ${XDG_CACHE_HOME:-~/.cache}/siphon, or by the system's package manager.
CARGO_TARGET_DIR moves the target folder.
END
}

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'x: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# Getting tools. Installers write to stderr and read no input, so the streams of `./x run` stay the program's.

# from_conda FOLDER ARGUMENT...: installs packages into a folder of the cache.
from_conda() {
    have micromamba || return 1
    local folder=$cache/$1
    shift
    say "Installing $* in $folder"
    rm -rf "$folder"
    micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" </dev/null >&2
}

from_apt() {
    have apt-get || return 1
    say "Installing $* with apt-get"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
    {
        "${as_root[@]}" apt-get update || say "Going on with the package lists at hand"
        "${as_root[@]}" apt-get install --yes --no-install-recommends "$@"
    } </dev/null >&2
}

from_brew() {
    have brew || return 1
    say "Installing $* with Homebrew"
    brew install "$@" </dev/null >&2
}

from_rustup() {
    have rustup || return 1
    say "Running rustup $*"
    rustup "$@" </dev/null >&2
}

# from_cargo FOLDER CRATE ARGUMENT...: a debug build, since building takes longer than the tool ever runs.
from_cargo() {
    local folder=$cache/$1
    shift
    say "Building $1 in $folder, which takes a few minutes"
    env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --force --root "$folder" "$@" </dev/null >&2
}

rust_is_recent() {
    local version
    version=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || return 1
    [[ $(printf '%s\n' "$minimum_rust" "$version" | sort -V | head -n 1) == "$minimum_rust" ]]
}

# has_wasm_target RUSTC
has_wasm_target() {
    [[ -d $("$1" --print target-libdir --target wasm32-unknown-unknown 2>/dev/null) ]]
}

# A whole toolchain, with rustfmt, clippy and the wasm32 target.
rust_from_conda() {
    has_wasm_target "$cache/rust/bin/rustc" ||
        from_conda rust "rust=$conda_rust" "rust-std-wasm32-unknown-unknown=$conda_rust"
}

need_rust() {
    if rust_is_recent; then
        return
    elif rust_from_conda; then
        PATH=$cache/rust/bin:$PATH
    elif from_rustup toolchain install "$minimum_rust"; then
        export RUSTUP_TOOLCHAIN=$minimum_rust
    else
        fail "install Rust $minimum_rust or later, for example with rustup"
    fi
}

need_rust_linters() {
    if cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null; then
        return
    elif rust_from_conda; then
        PATH=$cache/rust/bin:$PATH
    else
        from_rustup component add clippy rustfmt || fail "install clippy and rustfmt"
    fi
}

# Sets WASM_RUST_BIN: the folder to put first on PATH for wasm32 builds, or nothing if the usual Rust will do.
need_wasm_rust() {
    export WASM_RUST_BIN=
    if has_wasm_target rustc; then
        return
    elif rust_from_conda; then
        WASM_RUST_BIN=$cache/rust/bin
    else
        from_rustup target add wasm32-unknown-unknown || fail "install Rust's wasm32-unknown-unknown target"
    fi
}

# Sets cross_cargo: the command that builds for AArch64. conda-forge has only the source of that standard library.
need_aarch64_rust() {
    cross_cargo=(cargo)
    if [[ -d $(rustc --print target-libdir --target "$aarch64") ]]; then
        return
    elif [[ -d $cache/rust-src/lib/rustlib/src ]] || from_conda rust-src "rust=$conda_rust" "rust-src=$conda_rust"; then
        cross_cargo=(env "PATH=$cache/rust-src/bin:$PATH" RUSTC_BOOTSTRAP=1 cargo -Zbuild-std)
    else
        from_rustup target add "$aarch64" || fail "install Rust's $aarch64 target"
    fi
}

need_aarch64_tools() {
    { have qemu-aarch64 && have aarch64-linux-gnu-gcc; } ||
        from_apt gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ||
        fail "install qemu-aarch64, and aarch64-linux-gnu-gcc with its C library"
}

wasm_bindgen_fits() { [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $wasm_bindgen"* ]]; }

need_wasm_bindgen() {
    wasm_bindgen_fits || PATH=$cache/wasm-bindgen/bin:$PATH
    wasm_bindgen_fits || from_cargo wasm-bindgen wasm-bindgen-cli --version "$wasm_bindgen" --no-default-features ||
        fail "install wasm-bindgen: cargo install wasm-bindgen-cli --version $wasm_bindgen"
    hash -r
}

# Sets JAVA_HOME. Siphon runs the Linux class library on every system.
find_jdk() {
    local home
    for home in "${JAVA_HOME:-}" /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/* "$cache/jdk/lib/jvm"; do
        if grep -qs '^JAVA_VERSION="25' "$home/release" && grep -qs '^OS_NAME="Linux"' "$home/release" &&
            [[ -f $home/bin/javac ]]; then
            export JAVA_HOME=$home
            return
        fi
    done
    return 1
}

need_jdk() {
    find_jdk && return
    if [[ $OSTYPE == linux* ]]; then
        from_conda jdk "openjdk=$conda_jdk" || from_apt openjdk-25-jdk-headless || true
    else
        from_conda jdk --platform linux-64 --no-deps "openjdk=$conda_jdk" || true
    fi
    find_jdk || fail "unpack a JDK 25 for Linux, such as Temurin 25, and set JAVA_HOME to its folder"
}

# Tests compare with a JDK that runs here. On Linux that is the one at JAVA_HOME.
need_oracle() {
    [[ $OSTYPE != darwin* ]] || /usr/libexec/java_home --failfast --version 25 &>/dev/null ||
        from_brew --cask temurin@25 || fail "install a JDK 25 for macOS, such as Temurin 25"
}

need_chromium() {
    have "${CHROMEDRIVER:-chromedriver}" || from_apt chromium chromium-driver || from_brew --cask google-chrome chromedriver ||
        fail "install Chromium or Chrome, and put its chromedriver on PATH"
}

need_firefox() {
    have geckodriver || PATH=$cache/firefox/bin:$PATH
    have geckodriver || from_conda firefox firefox geckodriver || from_brew firefox geckodriver ||
        fail "install Firefox, and put it and geckodriver on PATH"
}

need_node() {
    have npm || PATH=$cache/node/bin:$PATH
    have npm || from_conda node nodejs || from_apt nodejs npm || from_brew node || fail "install Node.js with npm"
}

need_mdbook() {
    PATH=$PATH:$cache/mdbook/bin
    have mdbook || from_conda mdbook mdbook || from_brew mdbook || from_cargo mdbook mdbook ||
        fail "install mdBook: cargo install mdbook"
}

need_shellcheck() {
    PATH=$PATH:$cache/shellcheck/bin
    have shellcheck || from_conda shellcheck shellcheck || from_apt shellcheck || from_brew shellcheck ||
        fail "install ShellCheck"
}

# Without the jars the other tests can still run; those that need them fail.
need_applications() {
    local jars=${SIPHON_JARS:-/usr/share/java}
    [[ -f $jars/h2.jar && -f $jars/junit4.jar && -f $jars/js.jar && -f $jars/byte-buddy-agent.jar ]] ||
        from_apt libh2-java junit4 librhino-java libbyte-buddy-java ||
        say "Put h2.jar, junit4.jar, Rhino's js.jar, byte-buddy.jar and byte-buddy-agent.jar in a folder, and set SIPHON_JARS to it"
}

need_web_tools() {
    need_rust
    need_node
    need_wasm_rust
    need_wasm_bindgen
    need_jdk
}

# Commands.

# side_by_side FIRST SECOND: each ends in one large crate or test, so together they leave fewer cores idle.
# Unlike a job in the background, both sides of a pipe end at Ctrl-C.
side_by_side() { "$1" >&2 | "$2"; }

build_command() {
    say "Building the siphon command"
    cargo build --release
    install_boot_image
}

# Then even a first run starts at once. If it cannot be installed, a run builds one in the cache.
install_boot_image() { "$target/release/siphon" --install-boot-image </dev/null >&2 || true; }

# build_tool NAME [OPTION]: the command's package is named so that what they share has the same features, and is built once.
build_tool() { cargo build --release --package siphon --package "$1" --bin "$@"; }

build_api_jar() {
    # Siphon runs the JDK's jar tool itself, since the Linux JDK's own commands do not run on every system.
    "$target/release/siphon" --module jdk.jartool/sun.tools.jar.Main \
        --create --file "$target/siphon-api.jar" -C vm/jdk/java/classes .
}

build_site() {
    say "Building the site"
    need_mdbook
    web/build.sh "$@"
    mdbook build book --dest-dir "$target/site/book"
    say "Documenting the APIs"
    if [[ $OSTYPE == linux* ]]; then
        web/api.sh "$JAVA_HOME/bin/javadoc" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC
    else
        build_command
        web/api.sh "$target/release/siphon" --module jdk.javadoc/jdk.javadoc.internal.tool.Main
    fi
}

build_site_beside_command() { build_site --tool-is-built; }

course() {
    need_rust
    need_jdk
    if [[ ${1:-} == play || " $* " == *" --browser "* ]]; then
        need_web_tools
        [[ $1 == play ]] || need_chromium
    fi
    if [[ ${1:-} == publish && ! -d $target/site/book ]]; then
        (cd "$root" && need_web_tools && build_site) >&2
    fi
    local build=(build_tool siphon-course)
    [[ ! -x $target/release/siphon-course ]] || build+=(--quiet)
    (cd "$root" && "${build[@]}" </dev/null >&2)
    SIPHON_ROOT=$root "$target/release/siphon-course" "$@"
}

# It is not in Rust, since Rust may be what is missing. It installs nothing.
doctor() {
    local is_ready=true
    # examine TOOL PURPOSE FIX TEST...
    examine() {
        if "${@:4}" &>/dev/null; then
            printf 'ok       %s\n' "$1"
        else
            printf 'MISSING  %s, for %s\n         %s\n' "$1" "$2" "$3"
            [[ $2 != everything ]] || is_ready=false
        fi
    }
    rust_is_recent || PATH=$cache/rust/bin:$PATH
    wasm_bindgen_fits || PATH=$cache/wasm-bindgen/bin:$PATH
    PATH=$PATH:$cache/mdbook/bin:$cache/node/bin:$cache/shellcheck/bin
    local wasm_rustc=rustc
    has_wasm_target rustc || wasm_rustc=$cache/rust/bin/rustc
    examine "Rust $minimum_rust or later" everything "Install rustup, and run: rustup toolchain install $minimum_rust" rust_is_recent
    examine "A C compiler" everything "Run: sudo apt-get install build-essential (macOS: xcode-select --install)" have cc
    examine "A JDK 25 for Linux" everything "Unpack Temurin 25 for Linux (on macOS too), and set JAVA_HOME to its folder" find_jdk
    examine "Rust's wasm32 target" "the playground and --browser" "Run: rustup target add wasm32-unknown-unknown" has_wasm_target "$wasm_rustc"
    examine "wasm-bindgen $wasm_bindgen" "the playground and --browser" "Run: cargo install wasm-bindgen-cli --version $wasm_bindgen" wasm_bindgen_fits
    examine chromedriver --browser "Run: sudo apt-get install chromium chromium-driver (macOS: brew install --cask google-chrome chromedriver)" have "${CHROMEDRIVER:-chromedriver}"
    examine mdBook "the book" "Run: cargo install mdbook" have mdbook
    examine npm "the playground and ./x lint" "Run: sudo apt-get install nodejs npm (macOS: brew install node)" have npm
    examine ShellCheck "./x lint" "Run: sudo apt-get install shellcheck (macOS: brew install shellcheck)" have shellcheck
    echo "Each command of ./x also tries to install what it lacks."
    $is_ready
}

play() {
    if [[ ${1:-} == --with ]]; then
        [[ -d $target/site/book ]] || { need_web_tools && build_site; }
        course play "${@:2}"
        return
    fi
    need_web_tools
    build_site
    exec "$target/release/siphon-site" serve "$target/site" "$@"
}

run() {
    need_rust
    need_jdk
    # Only the first build takes long enough to need its progress shown.
    local build=(cargo build --release)
    [[ ! -x $target/release/siphon ]] || build+=(--quiet)
    (cd "$root" && "${build[@]}" </dev/null >&2)
    install_boot_image
    exec "$target/release/siphon" "$@"
}

build() {
    need_web_tools
    build_tool siphon-site
    side_by_side build_command build_site_beside_command
    build_api_jar
    say "Built $target/release/siphon, $target/siphon-api.jar and $target/site/"
}

build_course() {
    say "Building the course's tool"
    cargo build --release --package siphon-examiner
    build_tool siphon-course
}

dist() {
    build
    build_course
    say "Packing the archive"
    native-host/dist.sh "$target"
}

build_tests() {
    build_command
    cargo build --release --package siphon-plug-ins
    cargo test --release --package siphon-tests --no-run
}

build_tests_and_course() {
    build_tests
    build_course
}

test_command() {
    need_rust
    need_jdk
    need_oracle
    need_applications
    need_mdbook
    build_tests
    say "Comparing the command with OpenJDK"
    cargo test --release --package siphon-tests -- "$@"
}

test_aarch64() {
    need_rust
    need_aarch64_rust
    need_aarch64_tools
    need_jdk
    local folder=$target/aarch64
    say "Building the siphon command for AArch64"
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        "${cross_cargo[@]}" build --release --target "$aarch64" --target-dir "$folder"
    printf '#!/usr/bin/env bash\nexec qemu-aarch64 -L %q %q "$@"\n' \
        "${QEMU_LD_PREFIX:-/usr/aarch64-linux-gnu}" "$folder/$aarch64/release/siphon" >"$folder/siphon"
    chmod +x "$folder/siphon"
    say "Comparing the command with OpenJDK, under qemu-user"
    export SIPHON=$folder/siphon SIPHON_CC=aarch64-linux-gnu-gcc SIPHON_TIME_LIMIT=${SIPHON_TIME_LIMIT:-3000}
    local suite=(cargo test --release --package siphon-tests --test suite -- --skip ::interpreter)
    if [[ $# == 0 ]]; then
        "${suite[@]}" programs::
        "${suite[@]}" workloads::
        "${suite[@]}" jni::
    else
        "${suite[@]}" "$@"
    fi
}

test_native_host() {
    say "Testing the native host"
    cargo test --release --test '*'
    cargo test --release --lib --config profile.release.package.siphon.opt-level=0
}

# The site is built sooner than the command, and these tests need neither.
build_site_and_test_crates() {
    build_site_beside_command
    say "Testing the crates"
    # These crates' tests are brief, and optimizing a second copy of each would take minutes.
    CARGO_PROFILE_DEV_DEBUG=false cargo test --workspace --exclude siphon --exclude siphon-tests --exclude siphon-browser \
        --exclude siphon-course --exclude siphon-course-browser --exclude siphon-examiner --exclude siphon-exercises --exclude siphon-kit \
        --exclude siphon-plug-ins
}

test_packaging() {
    say "Compiling against siphon-api.jar"
    build_api_jar
    "$target/release/siphon" --module jdk.compiler/com.sun.tools.javac.Main \
        -cp "$target/siphon-api.jar" -d "$target/api-check" tests/compiler/Api.java
    say "Testing the archive"
    tests/archive.sh "$(native-host/dist.sh "$target")"
}

# These tests mostly wait for the page.
test_playground() {
    say "Testing the playground"
    tests/browser/run.sh site
}

# The programs come last, since they alone can keep two cores busy.
test_course_and_programs() {
    say "Proving that each starter fails and each solution passes"
    SIPHON_LINT_JAVA=1 course prove --browser
    cargo test --release --package siphon --package siphon-course --bin siphon-course --test commands
    say "Running the programs in Chromium"
    tests/browser/run.sh programs
}

test_hosts() {
    test_native_host
    test_playground
}

test_what_is_handed_out() {
    test_packaging
    test_course_and_programs
}

test_all() {
    need_web_tools
    need_chromium
    need_firefox
    need_mdbook
    build_tool siphon-site
    side_by_side build_tests_and_course build_site_and_test_crates
    test_command
    side_by_side test_hosts test_what_is_handed_out
    say "All tests passed"
}

bench() {
    need_rust
    need_jdk
    need_oracle
    need_applications
    [[ " $* " != *" --firefox "* ]] || need_firefox
    [[ " $* " == *" --browser "* ]] || build_command
    [[ " $* " != *" --plug-ins "* || " $* " == *" --browser "* ]] || cargo build --release --package siphon-plug-ins
    if [[ " $* " != *" --native "* && " $* " != *" --scaling "* ]]; then
        need_web_tools
        need_chromium
        build_site >&2
    fi
    exec cargo run --release --package siphon-tests -- bench "$@"
}

fuzz_parsers() {
    export SIPHON_FUZZ_INPUTS=${1:-1000000}
    [[ $SIPHON_FUZZ_INPUTS =~ ^[1-9][0-9]*$ ]] || fail "COUNT must be a positive number"
    say "Class files"
    cargo run --release --package siphon-tests -- fuzz --classes --verify-only --seeds "0..$SIPHON_FUZZ_INPUTS"
    say "The JDK's image and the boot image"
    CARGO_PROFILE_DEV_DEBUG=false cargo test --package siphon-jdk --package siphon-core --lib -- \
        damage_is_an_error every_mutant_is_refused
    say "Links, and event logs, of which a million take about a quarter of an hour"
    cargo test --release --package siphon-project a_link_gives_its_own_project
    cargo test --release --package siphon-history a_damaged_log_opens
}

fuzz() {
    need_rust
    need_jdk
    need_oracle
    if [[ ${1:-} == --parsers ]]; then
        fuzz_parsers "${@:2}"
        return
    fi
    build_command
    exec cargo run --release --package siphon-tests -- fuzz "$@"
}

bisect() {
    need_rust
    need_jdk
    (cd "$root" && build_command && cargo build --release --package siphon-tests) </dev/null >&2
    exec "$target/release/siphon-tests" bisect -- "$@"
}

lint_native() {
    cargo clippy --release --workspace --all-targets -- --deny warnings
    # A plain `cargo test` leaves these two out, and so does --all-targets.
    cargo clippy --release --workspace --test site --test commands -- --deny warnings
    course lint
    "$JAVA_HOME/bin/javac" -Xlint:all -Werror -d "$target/surveys" book/src/steppers/survey/*.java
}

lint() {
    need_rust
    need_rust_linters
    need_wasm_rust
    need_node
    need_shellcheck
    say "Checking formatting"
    cargo fmt --all --check
    # A solution's modules may be in the folder of the exercise before, so each file is checked by itself.
    local file
    while read -r file; do
        # shellcheck disable=SC2094
        rustfmt --edition 2024 <"$file" | cmp -s - "$file" || fail "$file is not formatted"
    done < <(find book/exercises -name '*.rs')
    say "Checking shell scripts"
    find .ci book native-host tests vm web x -name node_modules -prune -o -type f \( -name '*.sh' -o -name run -o -name run_autograder -o -name x \) \
        -exec shellcheck {} +
    say "Running clippy for both targets, and tsc"
    side_by_side lint_native web/lint.sh
}

command=${1:-help}
[[ $# == 0 ]] || shift
[[ $command == run || $command == bisect || $command == course ]] || cd "$root"
case $command in
    play | course | doctor | run | bench | fuzz | bisect) "$command" "$@" ;;
    build | dist | lint) [[ $# == 0 ]] || fail "$command takes no arguments"; "$command" ;;
    test)
        case ${1:-} in
            "") test_all ;;
            --aarch64) shift; test_aarch64 "$@" ;;
            *) test_command "$@" ;;
        esac
        ;;
    help | --help | -h) help ;;
    *) help >&2; fail "there is no command called \"$command\"" ;;
esac
