#!/bin/sh
# rustc has joined the program into one object of bitcode. This gives it the output's name, for wavelibc's own link step.
for word; do
    case $word in *.rcgu.o) object=$word ;; esac
    [ "$last" != -o ] || output=$word
    last=$word
done
exec cp "$object" "$output"
