import {
  ENROLMENT_ADDRESS_ANNOTATION,
  ENROLMENT_NAME_ANNOTATION,
  ENROLMENT_SIGNER,
} from '../../model/names';
import { shellWord } from '../../util/shell';
import type { JoinInput } from '../Distribution';

// A device enrols in the same way in every distribution: it makes a key, asks for a node's certificate with the
// token, and hands the key and the certificate to the node's programs. Those never see the token.
// The script is POSIX sh. It has no comments and no single quotes, since it is also given as one quoted line.

/** Where a device keeps its key until it has joined, so that a retry is the same machine. */
export const JOIN_STATE_DIR = '/var/lib/edge-cluster/join';

/** The script's exit codes, besides 1 for any other refusal or failure. */
export const JOIN_EXIT = { noAnswer: 2, rejected: 3 };

/** What differs between distributions. The last three are sh, which can use `server`, `name`, `version` and `fail`. */
export interface NodeSetup {
  variables: Record<string, string>;
  /** The files of a machine that has joined. */
  files: { ca: string; cert: string; key: string };
  /** The command that makes a machine leave its cluster. */
  leave: string;
  /** The service whose log says why a node does not start. */
  service: string;
  /** Fails if the machine cannot join, before a use of the token is spent. */
  prepare: string;
  /** Starts the node with the files `ca.crt`, `key` and `$name.crt`. */
  install: string;
  /** Runs on a machine that has joined. Points its node at `server`, and restarts it only if that is a change. */
  redirect: string;
}

const ANSWER_SECONDS = 300;
// The token expires before this does.
const APPROVAL_SECONDS = 3650 * 86_400;

/**
 * `call` takes the credential as a curl config on its input, which keeps the token out of the list of processes.
 * `allow` sets the time after which `linger` gives up. curl's error 58 is for a certificate that a power cut has damaged.
 */
const HELPERS = String.raw`say() {
  printf "%s\n" "$1" >&2
}
fail() {
  say "Cannot join. $1"
  exit "${'${2-1}'}"
}
call() {
  credential=$1
  target=$2
  shift 2
  answer=$(printf "%b\n" "$credential" | curl -q -sS -K - -A edge-cluster-join --cacert ca.crt --connect-timeout 10 --max-time 30 -H "Content-Type: application/json" -w "\n%{local_ip} %{http_code}" "$@" "$server$target" 2>&1)
  code=${'${answer##* }'}
}
field() {
  printf "%s\n" "$answer" | sed -nE "s/.*\"$1\":\"(([^\"\\\\]|\\\\.)*)\".*/\1/p"
}
allow() {
  deadline=$(($(date +%s) + $1))
  tries=0
}
linger() {
  [ "$(date +%s)" -lt "$deadline" ] || fail "$1" ${JOIN_EXIT.noAnswer}
  [ "$code" = "$told" ] || say "$1"
  told=$code
  tries=$((tries + 1))
  sleep $((tries < 60 ? 1 : 10))
}
trouble() {
  case $code in
    000) linger "The API at $server cannot be reached: $(printf "%s\n" "$answer" | head -n 1)" ;;
    *) linger "The API at $server answers $code: $(field message)" ;;
  esac
}
works() {
  [ -s "$1" ] || return 1
  allow 20
  while :; do
    call "cert = $1\nkey = $2" "/api/v1/nodes/$3"
    case "$code $answer" in
      200* | 404*) return 0 ;;
      401* | 403* | *this-device-is-retired* | "000 curl: (58)"*) return 1 ;;
    esac
    trouble
  done
}`;

/**
 * The request is made again whenever it is gone, as the cluster deletes one that has waited for a day. Its name stays
 * until it has an answer, and then counts up, so that the backend can delete the one before. Retries thus pile up none.
 */
function enrol(requireApproval: boolean): string {
  const [seconds, waiting] = requireApproval
    ? [APPROVAL_SECONDS, 'Waiting for an owner of the cluster to approve it.']
    : [ANSWER_SECONDS, 'Backstage has not answered the request yet.'];
  const request = JSON.stringify({
    metadata: {
      name: '$id',
      annotations: {
        [ENROLMENT_NAME_ANNOTATION]: '$name',
        [ENROLMENT_ADDRESS_ANNOTATION]: '$address',
      },
    },
    spec: {
      request: '$request',
      signerName: ENROLMENT_SIGNER,
      usages: ['digital signature', 'client auth'],
    },
  });
  return String.raw`enrol() {
  [ -s key ] || { openssl ecparam -name prime256v1 -genkey -noout -out key.$$ && ln key.$$ key; rm -f key.$$; sync; }
  request=$(openssl req -new -key key -subj /CN=device | openssl base64 -A)
  [ -n "$request" ] || fail "openssl cannot make a certificate request."
  say "Asking to join as $name, with the key sha256:$(openssl pkey -in key -pubout -outform DER | openssl dgst -sha256 | sed "s/.* //")"
  requests=/apis/certificates.k8s.io/v1/certificatesigningrequests
  touch answers
  id=enrol-$({ cat key; echo "$token $name"; } | openssl dgst -sha256 | sed "s/.* //" | cut -c 1-32)-$(grep -c "" answers)
  asked=
  bearer="header = \"Authorization: Bearer $token\""
  refusals=0
  allow 20
  while :; do
    call "$bearer" "$requests/$id"
    if [ "$code" = 404 ]; then
      address=${'${ip:-$(printf "%s\\n" "$answer" | sed -n "\\$s/ .*//p")}'}
      call "$bearer" $requests -d ${JSON.stringify(request)}
    fi
    [ "$code" = 401 ] || refusals=0
    case $code in
      200 | 201) [ -n "$asked" ] || allow ${seconds}; asked=yes ;;
    esac
    [ -z "$(field type)" ] || echo >> answers
    case "$code $answer" in
      201*) ;;
      200*\"reason\":\"Rejected\"*) fail "$(field message)" ${
        JOIN_EXIT.rejected
      } ;;
      200*\"type\":\"Denied\"*) fail "$(field message)" ;;
      200*\"type\":\"Approved\"*) break ;;
      200*) linger "${waiting}" ;;
      401*) [ $((refusals += 1)) -lt 5 ] || fail "The cluster does not accept the token. It is wrong, expired, revoked or used up."; sleep 1 ;;
      *) trouble ;;
    esac
  done
  field message | sed -n "s/.* runs \(v[0-9A-Za-z.+-]*\)\.$/\1/p" > version
  field certificate | openssl base64 -d -A > "$name.crt"
}`;
}

function main({ files, leave, service }: NodeSetup): string {
  return String.raw`for program in curl openssl; do
  command -v $program > /dev/null || fail "Install $program first."
done
umask 077
mkdir -p ${JOIN_STATE_DIR} && cd ${JOIN_STATE_DIR} && printf "%b" "$ca" > ca.crt || fail "Run this as root."
told=
if [ -s ${files.ca} ] && [ "$(openssl x509 -in ${
    files.ca
  })" != "$(openssl x509 -in ca.crt)" ]; then
  fail "This machine belongs to another cluster. Run ${leave} first."
fi
node=$(openssl x509 -in ${
    files.cert
  } -noout -subject 2> /dev/null | sed -n "s/.*system:node:\([a-z0-9.-]*\).*/\1/p")
if works ${files.cert} ${
    files.key
  } "$node" && [ -n "$(field kubeletVersion)" ]; then
  name=$node
  redirect
  rm -f key "$name.crt"
  say "This machine has already joined as $name."
  exit 0
fi
name=${'${name:-$(uname -n | tr A-Z a-z)}'}
prepare
works "./$name.crt" key "$name" || enrol
version=$(grep . version || printf %s "$version")
install
allow 300
until call "cert = ./$name.crt\nkey = key" "/api/v1/nodes/$name" && [ -n "$(field kubeletVersion)" ]; do
  linger "The node has not reported yet. If it does not, see the log of ${service}."
done
rm -f key "$name.crt"
say "This machine has joined as $name."`;
}

function shellFunction(name: string, body: string): string {
  return `${name}() {\n${body.replace(/^/gm, '  ')}\n}`;
}

/** The script that joins a machine. It can be run again at any point. */
export function joinScript(input: JoinInput, setup: NodeSetup): string {
  const variables = Object.entries({
    server: input.endpoint,
    token: input.token,
    version: input.version,
    name: input.node.nodeName ?? '',
    ip: input.node.nodeIp ?? '',
    ca: input.serverCa.replaceAll('\n', '\\n'),
    ...setup.variables,
  });
  return `${[
    ...variables.map(([name, value]) => `${name}=${shellWord(value)}`),
    HELPERS,
    enrol(input.requireApproval),
    shellFunction('prepare', setup.prepare),
    shellFunction('install', setup.install),
    shellFunction('redirect', setup.redirect),
    main(setup),
  ].join('\n')}\n`;
}

/** The script as one line for any shell. It goes through a pipe, since an argument would show in the list of processes. */
export function asCommand(script: string): string {
  const line = script
    .trim()
    .replace(/(\{|;;| do| then| in)\n */g, '$1 ')
    .replace(/\n */g, '; ');
  return `printf '%s\\n' ${shellWord(line)} | sh`;
}
