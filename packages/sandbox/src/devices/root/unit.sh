# Reads a systemd unit. Sourced by systemctl.sh and runUnit.sh.
shopt -s extglob
units_dir=/etc/systemd/system
wants_dir=$units_dir/multi-user.target.wants
state_dir=/run/systemd/units
requests=/run/systemd/requests

declare -A unit=([Type]=simple [Restart]=no [RestartSec]=0.1 [KillMode]=control-group)
commands=() variables=() variable_files=() conditions=()

refuse() {
  echo "$*" >&2
  exit 1
}

# Unlike systemd, this refuses a setting that it would not act on.
read_unit_file() {
  local line key value
  while IFS= read -r line || [ -n "$line" ]; do
    key=${line%%=*} value=${line#*=}
    case $key in
      '' | '#'* | '['*) ;;
      ExecStartPre | ExecStart)
        [[ ! ${value//@('$$'|%%)/} =~ [$%] ]] || refuse "$1: the stand-in for systemd expands no \$ and no %."
        commands+=("$value")
        ;;
      Environment) variables+=("$value") ;;
      EnvironmentFile) variable_files+=("$value") ;;
      ConditionPathExists) conditions+=("$value") ;;
      Type | Restart | RestartSec | RestartPreventExitStatus | RuntimeMaxSec | KillMode | UMask | WantedBy) unit[$key]=$value ;;
      Description | Documentation | After | Before | Wants | StartLimitIntervalSec | TimeoutStartSec | Standard* | SyslogIdentifier) ;;
      *) refuse "$1: the stand-in for systemd does not know $key." ;;
    esac
  done <"$1"
}

# A script in /etc/services.d stands for a packaged unit. Those of containerd, the kubelet and k3s agree in these settings.
read_unit() {
  local file
  if [ -f "/etc/services.d/$1" ]; then
    unit+=([Restart]=always [RestartSec]=5 [KillMode]=process)
    commands=("/bin/bash -e /etc/services.d/$1")
  elif [ -f "$units_dir/$1.service" ]; then
    read_unit_file "$units_dir/$1.service"
  else
    return 1
  fi
  for file in "$units_dir/$1.service.d"/*.conf; do
    [ ! -f "$file" ] || read_unit_file "$file"
  done
}
