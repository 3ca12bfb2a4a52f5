#!/bin/sh
# Stands in for MSVC's librarian. A type check links nothing, but wasmtime's build scripts want their archives to exist.
for argument; do
    case $argument in -out:*) : >"${argument#-out:}" ;; esac
done
