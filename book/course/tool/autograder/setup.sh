#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. The bundle has all that it needs, so nothing is installed.
set -euo pipefail
cd "$(dirname "$0")"
[[ -d exercises ]] || cd /autograder/source

chmod +x run_autograder bin/* lib/*
# Grading a student with no work compiles the tests and builds the boot images, which spares each submission that.
mkdir -p trial/nobody
SIPHON_ARCHIVE=$PWD XDG_CACHE_HOME=$PWD/cache bin/siphon-course grade --jobs 1 --submissions trial --csv trial.csv ARGUMENTS
rm -r trial trial.csv
