#!/bin/sh
# Compiles the javac driver with the JDK in JAVA_HOME: into classes/, which is committed, or into the given folder.
set -eu
here=$(dirname "$0")
# Linking a string concatenation at run time would make the driver slower to start.
"${JAVA_HOME:?must name a JDK 25}/bin/javac" -Xlint:all -Werror -XDstringConcat=inline \
    --add-exports java.base/jdk.internal.jimage=ALL-UNNAMED \
    -d "${1:-$here/classes}" "$here"/src/siphon/compiler/*.java
