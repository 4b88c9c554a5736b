#!/bin/sh
# The stand-in's /bin/k3s. Like k3s as PID 1, it runs the real work as a child,
# passes on termination and collects orphans.
# It does too little for Node's optimizing compilers to pay.
/opt/stand-in/bin/node --max-opt=1 /opt/stand-in/main.cjs "$@" &
child=$!
trap 'kill "$child"; wait "$child"; exit' TERM INT
wait "$child"
