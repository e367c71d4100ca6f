#!/bin/sh
# Compiles Siphon's own Java with the JDK in JAVA_HOME.
#   build.sh            all of it, into classes/, which is committed
#   build.sh /FOLDER    all of it, into that folder
#   build.sh PACKAGE    one package below `siphon`, such as jit, into classes/
set -eu
here=$(dirname "$0")
case ${1:-} in
    "") sources=$here/src output=$here/classes && rm -rf "$output" ;;
    /*) sources=$here/src output=$1 ;;
    *) sources=$here/src/siphon/$1 output=$here/classes && rm -rf "$output/siphon/$1" ;;
esac
mkdir -p "$output"
# Linking a string concatenation at run time would make these classes slower to start.
find "$sources" -name '*.java' -exec "${JAVA_HOME:?must name a JDK 25}/bin/javac" \
    -Xlint:all -Werror -parameters -XDstringConcat=inline -cp "$output" -d "$output" {} +
