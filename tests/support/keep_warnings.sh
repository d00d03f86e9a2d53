#!/bin/sh
# keep_warnings.sh COMPILER ARG...: compiles, and keeps what the compiler said in OBJECT.warnings.
# `./dev lint` reads those files, so warnings fail it without a second build under -Werror.
previous=
for argument; do
  [ "$previous" = -o ] && warnings=$argument.warnings
  previous=$argument
done
"$@" 2>"$warnings"
status=$?
cat "$warnings" >&2
exit $status
