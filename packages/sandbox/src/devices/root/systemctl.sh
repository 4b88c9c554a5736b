#!/bin/bash
# As much of systemctl as kubeadm and a device's own scripts use.
set -eu
. /etc/device/unit.sh

words=() flags=' '
for word; do
  case $word in
    --now | --no-block | --quiet) flags+="$word " ;;
    -*) refuse "The stand-in for systemctl does not know $word." ;;
    *) words+=("$word") ;;
  esac
done
verb=${words[0]}
[ "$verb" != daemon-reload ] || exit 0
[ ${#words[@]} = 2 ] || refuse 'The stand-in for systemctl takes one unit at a time.'
name=${words[1]%.service}
state=$state_dir/$name.state
link=$wants_dir/$name.service

has_flag() {
  [[ $flags == *" $1 "* ]]
}

is_running() {
  ! flock --nonblock --shared "$state_dir/$name.lock" true
}

# The first process starts it, so that it outlives a caller in a pod.
start() {
  ! is_running || return 0
  rm -f "$state"
  echo "start $name" >"$requests"
  ! has_flag --no-block || return 0
  until [ -f "$state" ]; do sleep 0.05; done
  [[ ${unit[Type]} != oneshot || $(<"$state") == inactive ]] || refuse "Job for $name.service failed."
}

stop() {
  ! is_running || kill "$(<"$state_dir/$name.pid")"
  while is_running; do sleep 0.05; done
}

answer() {
  has_flag --quiet || echo "$1"
  [ "$1" = "$2" ] || exit "$3"
}

if ! read_unit "$name"; then
  echo "Unit $name.service could not be found." >&2
  exit 4
fi
case $verb in
  start | stop) "$verb" ;;
  restart) stop && start ;;
  enable)
    [ -z "${unit[WantedBy]-}" ] || ln -sf "$units_dir/$name.service" "$link"
    ! has_flag --now || start
    ;;
  disable)
    rm -f "$link"
    ! has_flag --now || stop
    ;;
  reset-failed) is_running || rm -f "$state" ;;
  is-enabled) answer "$([[ -f /etc/services.d/$name || -L $link ]] && echo enabled || echo disabled)" enabled 1 ;;
  is-active | status) answer "$(cat "$state" 2>/dev/null || { is_running && echo activating || echo inactive; })" active 3 ;;
  *) refuse "The stand-in for systemctl does not know $verb." ;;
esac
