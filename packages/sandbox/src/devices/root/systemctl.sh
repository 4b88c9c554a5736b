#!/bin/bash
# As much of systemctl as kubeadm and the k3s installer use. A service is a script in /etc/services.d.
set -eu
verb=$1
[ "$verb" != daemon-reload ] || exit 0
name=${2%.service}
service=/etc/services.d/$name
pid_file=/run/$name.pid

is_active() {
  [ -f "$pid_file" ] && kill -0 "$(<"$pid_file")" 2>/dev/null
}

start() {
  ! is_active || return 0
  setsid bash -e "$service" </dev/null >"/var/log/$name.log" 2>&1 &
  echo $! >"$pid_file"
}

stop() {
  ! is_active || kill "$(<"$pid_file")"
  while is_active; do sleep 0.05; done
}

if [ ! -f "$service" ]; then
  echo "Unit $name.service could not be found." >&2
  exit 4
fi
case $verb in
  start | stop) "$verb" ;;
  restart) stop && start ;;
  is-enabled) echo enabled ;;
  is-active | status) if is_active; then echo active; else echo inactive && exit 3; fi ;;
  *) echo "The stand-in for systemctl does not know $verb." >&2 && exit 1 ;;
esac
