#!/bin/sh
# Stands in for ar and for MSVC's librarian. A type check links nothing, but build scripts want their archives to exist.
for argument; do
    case $argument in -out:* | *.a) : >"${argument#-out:}" ;; esac
done
