const CONFIG = '/var/lib/kubelet/config.yaml';
const DROP_IN_DIR = '/etc/systemd/system/kubelet.service.d';
const DROP_IN = `${DROP_IN_DIR}/20-edge-cluster.conf`;

/**
 * Makes a device's kubelet notice within 20 s, instead of 45, that its connection to the API is dead. The kubelet
 * needs that connection to authorize a request for logs or exec. It takes effect at the kubelet's next start.
 */
export const WRITE_KUBELET_DROP_IN = `mkdir -p ${DROP_IN_DIR} && printf "%s\\n" "[Service]" "Environment=HTTP2_READ_IDLE_TIMEOUT_SECONDS=10 HTTP2_PING_TIMEOUT_SECONDS=10" > ${DROP_IN} && systemctl daemon-reload`;

/**
 * Gives a device's kubelet what the tunnel needs, and restarts it if it lacked anything. Pods keep running.
 * A worker has no such config file. After a failure the drop-in is removed, so that the next run tries again.
 */
export const SET_UP_KUBELET = `[ -f ${CONFIG} ] || exit 0
if grep -q '^serverTLSBootstrap: true' ${CONFIG}; then
  [ ! -f ${DROP_IN} ] || exit 0
else
  sed -i '/^serverTLSBootstrap:/d' ${CONFIG} && printf '\\nserverTLSBootstrap: true\\n' >> ${CONFIG} || exit 1
fi
echo 'Restarting the kubelet with the settings that the tunnel needs.'
${WRITE_KUBELET_DROP_IN} && systemctl restart kubelet || { rm -f ${DROP_IN}; exit 1; }`;
