import { createHash } from 'node:crypto';
import { ConflictError, NotFoundError } from '@backstage/errors';
import type { Enrolment } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../../api/authorization/Caller';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, type Listing, pager } from '../../../api/paginate';
import type { Handlers } from '../../../api/routing/Handlers';
import type { TenantAccess, TenantSession } from '../../../api/TenantAccess';
import { ignoreStatus } from '../../../kube/KubeApiError';
import {
  type Admissions,
  type Applicant,
  withApplicant,
} from '../../../tenant/admissions';
import {
  type DeviceToken,
  listDeviceTokens,
  storeAdmissions,
} from '../../../tenant/joinTokens';
import { CONFLICT, retryOnConflict } from '../../../util/retryOnConflict';
import { requestSweep, whyRefused } from '../../access';

const ENROLMENTS: Listing<Enrolment> = {
  key: row => row.id,
  fields: fieldsOf('id', 'name', 'address', 'fingerprint', 'createdAt'),
};

const STATES = {
  Waiting: 'Waiting',
  Rejected: 'Rejected',
  Admitted: 'Approved',
  Joined: 'Approved',
} as const;

interface Entry {
  row: Enrolment;
  held: DeviceToken;
  admissions: Admissions;
  applicant: Applicant;
}

function entriesOf(held: DeviceToken): Entry[] {
  const { token, admissions } = held;
  if (!admissions?.requireApproval) {
    return [];
  }
  return admissions.applicants.map(applicant => {
    const { name, address, fingerprint = '', requestedAt } = applicant;
    // The id follows from the key, so an approval cannot reach a machine other than the one that was shown.
    const id = createHash('sha256')
      .update(`${token.id} ${name} ${fingerprint}`)
      .digest('hex')
      .slice(0, 32);
    const row = {
      id,
      name,
      address,
      fingerprint,
      state: STATES[applicant.state],
      tokenId: token.id,
      createdAt: requestedAt,
      expiresAt: token.expiresAt,
    };
    return { row, held, admissions, applicant };
  });
}

async function decide(
  caller: Caller,
  session: TenantSession,
  id: string,
  state: 'Admitted' | 'Rejected',
): Promise<Enrolment | typeof CONFLICT> {
  const { client: tenant, object: cluster } = session;
  const tokens = await listDeviceTokens(tenant);
  const entry = tokens.flatMap(entriesOf).find(({ row }) => row.id === id);
  if (!entry) {
    throw new NotFoundError(
      `No such device waits to join the cluster "${session.cluster.name}"`,
    );
  }
  const { row, held, admissions, applicant } = entry;
  if (row.state === STATES[state]) {
    return row;
  }
  if (row.state !== 'Waiting') {
    throw new ConflictError(
      row.state === 'Approved'
        ? `${row.name} is already approved. To keep it out, retire it with force=true.`
        : `${row.name} is already rejected. To let it in, give it a new token.`,
    );
  }
  const refusal =
    state === 'Admitted' &&
    (await whyRefused({ tenant, cluster, tokens }, held, applicant));
  if (refusal) {
    throw new ConflictError(
      `${row.name} cannot be approved, since ${refusal}.`,
    );
  }
  const changed = withApplicant(admissions, { ...applicant, state });
  const isStored = await ignoreStatus(
    [404, 409],
    storeAdmissions(tenant, held, changed).then(() => true),
  );
  if (!isStored) {
    return CONFLICT;
  }
  requestSweep(session);
  await noteChange(caller, session, {
    reason: `Device${STATES[state]}`,
    did: `${STATES[state].toLowerCase()} the device ${row.name}, with the key ${
      row.fingerprint
    }`,
  });
  return { ...row, state: STATES[state] };
}

/** The devices that wait for an owner's approval. */
export function enrolmentHandlers(
  access: TenantAccess,
): Handlers<'listEnrolments' | 'approveEnrolment' | 'rejectEnrolment'> {
  const deciding =
    (state: 'Admitted' | 'Rejected') =>
    (request: { caller: Caller; name: string; id: string }) => {
      const { caller, name, id } = request;
      return access.withTenant(caller, name, 'join', session =>
        retryOnConflict(name, () => decide(caller, session, id, state)),
      );
    };
  return {
    async listEnrolments({ caller, name, query }) {
      const pageOf = pager(ENROLMENTS, query);
      const tokens = await access.withTenant(caller, name, 'join', session =>
        listDeviceTokens(session.client),
      );
      const rows = tokens.flatMap(entriesOf).map(({ row }) => row);
      return pageOf(rows.filter(({ state }) => state === 'Waiting'));
    },
    approveEnrolment: deciding('Admitted'),
    rejectEnrolment: deciding('Rejected'),
  };
}
