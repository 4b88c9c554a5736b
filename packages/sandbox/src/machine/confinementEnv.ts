import { kubeletSysctls } from '../common/kubelet.ts';
import { isV2 } from './cgroups.ts';

/** The variables that go with confine.sh. */
export function confinementEnv(): Record<string, string> {
  return {
    CGROUP_VERSION: isV2() ? '2' : '1',
    SYSCTLS: Object.entries(kubeletSysctls)
      .map(setting => setting.join('='))
      .join(' '),
  };
}
