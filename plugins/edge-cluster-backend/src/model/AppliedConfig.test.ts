import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import { withDefaults } from './specRules';
import { mergePatch } from '../util/json';
import {
  configFiles,
  currentConfig,
  readConfigFiles,
  withAppliedConfig,
} from './AppliedConfig';

const settings = testSettings();
const host = defaultHostOf(settings);
const spec = withDefaults({ owner: 'retail' }, settings, host);
const config = currentConfig(spec, settings, host);

const readWith = (patch: object) =>
  readConfigFiles({ 'config.json': JSON.stringify(mergePatch(config, patch)) })
    .applied;

describe("a cluster's stored config", () => {
  it('comes back as it was', () => {
    expect(readConfigFiles(configFiles(config)).applied).toEqual(config);
  });

  it('says nothing of shared nodes for a cluster without them', () => {
    expect(configFiles(config)['config.json']).not.toContain('sharedNodes');
  });

  it("keeps the images and the placement of shared nodes until an edit's turn has come", () => {
    const shared = { ...spec, workers: { shared: true } };
    const { applied = config } = readConfigFiles(
      configFiles(currentConfig(shared, settings, host)),
    );
    const edit = { nodeSelector: { pool: 'new' }, runtimeClassName: 'new' };

    const [{ syncer }, { sharedNodes }] = withAppliedConfig(
      applied,
      { ...settings, syncer: { image: 'new', dnsImage: 'new' } },
      { ...host, sharedNodes: { ...host.sharedNodes, ...edit } },
    );

    expect(syncer).toEqual(settings.syncer);
    expect(sharedNodes).toEqual(host.sharedNodes);
  });

  it("opens without the tunnel's resources, as the first release stored it", () => {
    expect(
      readWith({ profile: { resources: { tunnel: null } } })?.profile.resources
        .tunnel,
    ).toEqual({
      requests: { cpu: '5m', memory: '24Mi' },
    });
  });

  it('opens with the fields of a later release', () => {
    expect(
      readWith({
        profile: { later: 1, resources: { later: {} } },
        distributions: { later: { versions: [] } },
      }),
    ).toEqual(config);
  });

  it('opens with values that the config may no longer have', () => {
    const apiServer = { 'authorization-mode': 'RBAC' };
    const versions = [{ version: 'v1.30.0', images: {} }];
    const patch = {
      profile: { serverArgs: { apiServer } },
      distributions: { kubernetes: { versions } },
    };
    expect(readWith(patch)).toMatchObject(patch);
  });
});
