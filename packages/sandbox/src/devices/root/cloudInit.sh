#!/bin/bash
# Usage: cloudInit.sh USER_DATA_IN_BASE64. Runs the stages of the real cloud-init's first boot.
set -euo pipefail
root=/opt/cloud-init
seed=/var/lib/cloud/seed/nocloud

cloud_init() {
  PYTHONPATH=$root/usr/lib/python3/dist-packages "$root/python/bin/python3" -m cloudinit.cmd.main "$@"
}

rm -rf /var/lib/cloud /run/cloud-init
mkdir -p "$seed" /etc/cloud/cloud.cfg.d
cp "$root/etc/cloud/cloud.cfg.d/05_logging.cfg" /etc/cloud/cloud.cfg.d
(umask 077 && base64 --decode <<<"$1" >"$seed/user-data")
echo "instance-id: $(hostname)" >"$seed/meta-data"
# It asks no metadata service, and has none of the modules that would touch the machine's disks.
cat >/etc/cloud/cloud.cfg <<'CONFIG'
datasource_list: [NoCloud]
datasource: { NoCloud: { fs_label: null } }
network: { config: disabled }
system_info: { distro: debian }
cloud_init_modules: [write-files]
cloud_config_modules: [runcmd]
cloud_final_modules: [scripts-user]
CONFIG

cloud_init schema --config-file "$seed/user-data"
cloud_init init --local
cloud_init init
cloud_init modules --mode=config
cloud_init modules --mode=final
