# The kubelet's service, with the arguments of the unit that comes with kubeadm.

# There is no registry to pull from.
if [ ! -e /var/lib/containerd/imported ]; then
  for archive in /usr/share/edge-cluster/images/*.tar; do
    ctr --namespace k8s.io images import "$archive" &
  done
  wait
  touch /var/lib/containerd/imported
fi

. /var/lib/kubelet/kubeadm-flags.env
exec kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
  --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
