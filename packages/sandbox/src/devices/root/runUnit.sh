#!/bin/bash
# Usage: runUnit.sh NAME. Runs a service, and restarts it as its unit says.
set -u
. /etc/device/unit.sh
name=$1
child=

report() {
  echo "$1" >"$state_dir/$name.new" && mv "$state_dir/$name.new" "$state_dir/$name.state"
}

# `sleep` and `timeout` take systemd's time spans, once minutes are `m`.
span() {
  echo "${1/min/m}"
}

run_in_background() {
  setsid "$@" 9>&- &
  child=$!
}

end_child() {
  [ "${unit[KillMode]}" = process ] && kill "$child" || kill -- "-$child"
  wait "$child"
} 2>/dev/null

run_command() {
  local words limit=() command=${1#-}
  command=${command//'$$'/$}
  mapfile -d '' words < <(xargs printf '%s\0' <<<"${command//%%/%}")
  [ -z "${unit[RuntimeMaxSec]-}" ] || limit=(timeout --foreground "$(span "${unit[RuntimeMaxSec]}")")
  run_in_background "${limit[@]}" "${words[@]}"
  [ "${unit[Type]}" = oneshot ] || [ "$1" != "${commands[-1]}" ] || report active
  wait "$child" || { status=$? && [[ $1 == -* ]]; }
}

run_once() {
  local command file
  for file in "${variable_files[@]}"; do
    [[ $file == -* && ! -f ${file#-} ]] || { set -a && . "${file#-}" && set +a; } || return
  done
  for command in "${commands[@]}"; do
    run_command "$command" || return "$status"
  done
}

should_restart() {
  [[ " ${unit[RestartPreventExitStatus]-} " != *" $1 "* ]] &&
    [[ ${unit[Restart]} == always || (${unit[Restart]} == on-failure && $1 != 0) ]]
}

# The lock tells systemctl that the service runs.
exec 9>"$state_dir/$name.lock"
flock --wait 0.2 9 || exit 0
exec >>"/var/log/$name.log" 2>&1
echo $$ >"$state_dir/$name.pid"
trap '[ -z "$child" ] || end_child; report inactive; exit' TERM
read_unit "$name" || { report failed && exit; }
for path in "${conditions[@]}"; do
  [[ $path == !* && ! -e ${path#!} || -e $path ]] || { report inactive && exit; }
done
umask "${unit[UMask]-022}"
for assignments in "${variables[@]}"; do
  mapfile -d '' words < <(xargs printf '%s\0' <<<"$assignments")
  export "${words[@]}"
done

while run_once; result=$? && should_restart "$result"; do
  report activating
  run_in_background sleep "$(span "${unit[RestartSec]}")"
  wait "$child"
done
[ "$result" = 0 ] && report inactive || report failed
