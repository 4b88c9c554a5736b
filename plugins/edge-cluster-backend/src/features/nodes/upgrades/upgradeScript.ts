import type { DeviceSoftware } from '../../../distributions/deviceSoftware';
import { shellWord } from '../../../util/shell';
import type { Download } from './planUpgrade';
import {
  INSTALL_ANNOTATION,
  ORDER_ANNOTATION,
  REPORT_ANNOTATION,
} from './upgradeNodes';

export const UPGRADE_UNIT = 'edge-cluster-upgrade';

export interface ScriptInput {
  order: string;
  node: string;
  from: string;
  to: string;
  software: Omit<DeviceSoftware, 'architectures' | 'programs'>;
  downloads: Download[];
  /** How long the node gets to turn Ready. */
  readySeconds: number;
  /** How long it must then stay so, since a kubelet can report Ready and then crash. */
  steadySeconds: number;
}

const pathOf = (annotation: string): string =>
  `/metadata/annotations/${annotation.replace('/', '~1')}`;

// POSIX sh, since a device may have only dash or BusyBox. It keeps its files in its own folder.
const BODY = String.raw`
cd "$(dirname "$0")" || exit

# Calls the API about this Node, with the kubelet's certificate. Prints the status code.
api() {
  server=$(sed -n 's|.*server"*: *"*\(https://[^", ]*\).*|\1|p' "$kubeconfig" | head -n 1)
  curl --silent --globoff --noproxy '*' --max-time 10 --cacert "$ca" --cert "$cert" --key "$key" \
    --output answer --write-out '%{http_code}' "$@" "$server/api/v1/nodes/$node?pretty=false&includeObject=None"
}

# Writes the report $2 if the annotation $1 names this order. Returns 1 if it does not, and 2 without an answer.
report_if() {
  text=$(printf %s "$2" | tr '"\\\n' "'  " | tr -cd ' -~' | cut -c 1-400)
  patch=$(printf '[{"op":"test","path":"%s","value":"%s"},{"op":"add","path":"${pathOf(
    REPORT_ANNOTATION,
  )}","value":"%s"}]' "$1" "$order" "$text")
  case $(api --request PATCH --header 'Content-Type: application/json-patch+json' --data "$patch") in
    200) return 0 ;;
    404 | 422) return 1 ;;
    *) return 2 ;;
  esac
}

# Fails without an answer, and ends the script once the order is withdrawn.
report() {
  report_if ${pathOf(ORDER_ANNOTATION)} "$1"
  case $? in
    1) quit ;;
    2) return 1 ;;
  esac
}

# A power cut must not lose the stage.
save() {
  printf '%s %s\n' "$order" "$1" >state.new && sync state.new && mv state.new state && sync .
}

quit() {
  for file in $(files); do rm -f "$file.previous" "$file.next"; done
  rm -rf downloads answer
  systemctl disable ${UPGRADE_UNIT}
  exit 0
}

finish() {
  save "$1"
  until report "$1"; do sleep 5; done
  quit
}

refuse() {
  finish "Failed $1 The device is unchanged."
}

path_of() {
  found=$(command -v "$1") && readlink -f "$found"
}

files() {
  for program in $programs; do path_of "$program"; done
  echo "$config_files"
}

# A failure counts only while the API answers, so a lost uplink is waited out.
fetch() {
  failures=0
  until problem=$(curl --fail --silent --show-error --location --globoff --proto "$3" --max-filesize 1000000000 \
    --connect-timeout 30 --speed-time 60 --speed-limit 1000 --output "$2" "$1" 2>&1); do
    ! report Downloading || failures=$((failures + 1))
    [ $failures -lt 3 ] || refuse "Cannot download $1: $(echo "$problem" | head -n 1)."
    sleep 2
  done
}

# Arguments: the program, its URL, its digest or that of its checksums, and what makes it print its version.
download() {
  path_of "$1" >/dev/null || refuse "The device has no $1 in $PATH."
  wanted=$3
  case $3 in https:*)
    fetch "$3" downloads/checksums =https
    wanted=$(awk -v name="$(basename "$2")" 'NF == 1 || $2 == name { print $1; exit }' downloads/checksums)
    [ -n "$wanted" ] || refuse "$3 has no digest for $1."
  esac
  fetch "$2" "downloads/$1" =http,https
  digest=$(sha256sum <"downloads/$1" | cut -c 1-64)
  [ "$digest" = "$wanted" ] || refuse "The download of $1 has the digest $digest instead of $wanted."
  chmod 755 "downloads/$1"
  timeout 60 "downloads/$1" "$4" 2>&1 | grep -qwF "$to" || refuse "The downloaded $1 does not run, or is not $to."
}

# Each copy is beside its file, so that installing and restoring are renames, which need no room.
prepare() {
  for file in $(files); do
    rm -f "$file.previous"
    [ ! -e "$file" ] || { cp -p "$file" "$file.previous" && sync "$file.previous"; } || return
  done
  for program in $programs; do
    file=$(path_of "$program")
    cp "downloads/$program" "$file.next" && chmod 755 "$file.next" && sync "$file.next" || return
  done
}

put_in_place() {
  [ -e "$1.$2" ] || return 0
  mv -f "$1.$2" "$1" && sync "$(dirname "$1")" || return
  restorecon "$1" 2>/dev/null || true
}

# The clock of a device may jump, and its uptime does not.
now() {
  cut -d . -f 1 /proc/uptime
}

# Prints why the node is not Ready at the version $1, if it is not.
trouble() {
  if ! systemctl is-active --quiet "$service"; then
    echo "$service does not keep running"
  elif [ "$(api --header 'Accept: application/json;as=Table;v=v1;g=meta.k8s.io')" != 200 ]; then
    echo "the cluster's API does not answer the device"
  elif ! grep -qF -e "\"$1\"" -e "\"$(echo "$1" | cut -d + -f 1)\"" answer; then
    echo "$service has not reported that version"
  elif ! grep -q '"Ready[,"]' answer; then
    echo 'the node is NotReady'
  fi
}

# Leaves the cause of a failure in $cause. A service that has exited explains whatever is seen after its restart.
restart_and_wait() {
  systemctl restart --no-block "$service"
  deadline=$(($(now) + ready_seconds)) troubled_at=$(now) cause='' has_run='' exited=''
  while sleep 1; do
    seen=$(trouble "$1")
    if [ -z "$seen" ]; then
      has_run=yes
      [ $(($(now) - troubled_at)) -lt "$steady_seconds" ] || return 0
      continue
    fi
    troubled_at=$(now)
    case $seen in
      *running) [ -z "$has_run" ] || exited=$seen ;;
      *) has_run=yes ;;
    esac
    cause=$exited
    [ -n "$cause" ] || cause=$seen
    [ "$troubled_at" -lt "$deadline" ] || return 1
  done
}

# Hides what looks like a token or a key.
last_error() {
  grep -iE '^E[0-9]{4} |error|fatal' | tail -n 1 | sed -E 's/[a-z0-9]{6}\.[a-z0-9]{16}|[A-Za-z0-9+=_-]{40,}/***/g' | tail -c 180
}

restore() {
  for file in $(files); do put_in_place "$file" previous || return; done
}

roll_back() {
  save "Restoring $1"
  restore || finish "Failed $1 The device could not put $from back."
  restart_and_wait "$from" || finish "Failed $1 The device has put $from back, but $cause."
  finish "Failed $1 The device runs $from again."
}

install() {
  problem=$(prepare 2>&1) || refuse "Cannot copy the programs: $problem."
  save Installing || refuse 'Cannot write to the disk.'
  for file in $(files); do put_in_place "$file" next || roll_back "Cannot replace $file."; done
  output=$(timeout 120 $configure 2>&1) || roll_back "$configure failed: $(echo "$output" | last_error)."
  restart_and_wait "$to" && finish Succeeded
  logged=$(journalctl --unit "$service" --lines 200 --output cat 2>/dev/null | last_error)
  [ -z "$logged" ] || cause="$cause ($logged)"
  roll_back "Not Ready at $to within $ready_seconds s: $cause."
}

saved_order='' stage='' message=''
[ ! -f state ] || read -r saved_order stage message <state
case "$saved_order $stage" in
  "$order Installing") roll_back 'The installation was interrupted, as by a power cut.' ;;
  "$order Restoring") roll_back "$message" ;;
  "$order Succeeded" | "$order Failed") finish "$stage $message" ;;
  *' Installing' | *' Restoring') restore && systemctl restart --no-block "$service" && rm state ;;
esac

until report Downloading; do sleep 5; done
mkdir -p downloads
download_all
until report_if ${pathOf(INSTALL_ANNOTATION)} Installing; do
  report Downloaded || sleep 8
  sleep 2
done
install
`;

/** The program that a device runs as a service, so that it outlives the kubelet, the backend, the uplink and a power cut. */
export function upgradeScript({
  software,
  downloads,
  readySeconds,
  steadySeconds,
  ...names
}: ScriptInput): string {
  const variables = Object.entries({
    ...names,
    ...software.credentials,
    service: software.service,
    configure: software.configure,
    config_files: software.configFiles.join(' '),
    programs: downloads.map(({ name }) => name).join(' '),
    ready_seconds: readySeconds,
    steady_seconds: steadySeconds,
  }).map(([name, value]) => `${name}=${shellWord(String(value))}`);
  const calls = downloads.map(({ name, url, digest, versionArgument }) =>
    ['  download', ...[name, url, digest, versionArgument].map(shellWord)].join(
      ' ',
    ),
  );
  return ['set -u', ...variables, 'download_all() {', ...calls, '}', BODY].join(
    '\n',
  );
}
