// An agent's certificates last a year, and only a start renews them. Pods keep running through a restart.
// An agent that starts while its server is out of reach starts no kubelet, so no fixed interval is safe.

export const AGENT_DIR = '/var/lib/rancher/k3s/agent';

// k3s's uninstaller leaves k3s in place while another service's name starts with `k3s`.
const SERVICE = 'edge-cluster-renew.service';
const SCRIPT_DIR = '/etc/edge-cluster';
const UNIT_DIR = '/etc/systemd/system';
const DAY_SECONDS = 86_400;
const DUE_SECONDS = (365 - 90) * DAY_SECONDS;

// The server renews a certificate only if it accepts that one, and its Node exists.
const SCRIPT = String.raw`cert=${AGENT_DIR}/client-kubelet.crt
is_due() {
  [ -s $cert ] && ! openssl x509 -in $cert -noout -checkend ${DUE_SECONDS} > /dev/null
}
server_answers() {
  server=$(sed -n 's|.*server"*: *"*\(https://[^", ]*\).*|\1|p' ${AGENT_DIR}/kubelet.kubeconfig | head -n 1)
  node=$(openssl x509 -in $cert -noout -subject | sed -n 's/.*system:node:\([a-z0-9.-]*\).*/\1/p')
  curl -q -fsS -g -o /dev/null --noproxy '*' --max-time 30 --cacert ${AGENT_DIR}/server-ca.crt --cert $cert --key ${AGENT_DIR}/client-kubelet.key "$server/api/v1/nodes/$node"
}
pause=0
while sleep $pause; do
  pause=3600
  if is_due && systemctl is-active --quiet k3s-agent && server_answers; then
    echo "Restarting k3s-agent to renew its certificates."
    systemctl restart --no-block k3s-agent && pause=${DAY_SECONDS}
  fi
done
`;

const UNIT = `[Unit]
Description=Renew the certificates of the k3s agent

[Service]
ExecStart=/bin/sh ${SCRIPT_DIR}/renew.sh
Restart=always
RestartSec=60

[Install]
WantedBy=multi-user.target
`;

/** The join command is one line, so it gives a file's text to `printf %b`. */
function escaped(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
}

/** The variables that INSTALL_RENEWAL reads. */
export const RENEWAL_VARIABLES: Record<string, string> = {
  renewal_script: escaped(SCRIPT),
  renewal_unit: escaped(UNIT),
};

/** Part of the join script. */
export const INSTALL_RENEWAL = `umask 022
if command -v systemctl > /dev/null; then
  mkdir -p ${SCRIPT_DIR} ${UNIT_DIR} && printf %b "$renewal_script" > ${SCRIPT_DIR}/renew.sh && printf %b "$renewal_unit" > ${UNIT_DIR}/${SERVICE} && systemctl daemon-reload && systemctl enable --now ${SERVICE} || fail "The service ${SERVICE} cannot be installed."
fi`;
