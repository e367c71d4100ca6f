#!/bin/sh
# Starts the program beside it with the C library that it was built for.
lib=$(dirname "$0")/../lib
exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$0.elf" "$@"
