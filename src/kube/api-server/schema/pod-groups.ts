/** Pods that are scheduled together. These APIs change with each release, so only the fields that are read are described. */

import { atLeast, DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY } from './common';
import { ANY_OBJECT_FIELDS } from './metadata';
import { SINCE } from '../../releases';
import { gated, INT32, listOf, opaque, openStruct, required, Shape, struct, versioned } from '../shape';

export const SCHEDULING_GROUP = gated('GenericWorkload', struct({ podGroupName: required(DNS_SUBDOMAIN) }));

export const WORKLOAD_REFERENCE = gated(
  'GenericWorkload',
  struct({ name: required(DNS_SUBDOMAIN), podGroup: required(DNS_LABEL), podGroupReplicaKey: DNS_LABEL }),
);

function policyWith(minCount: Shape): Shape {
  return struct<{ basic?: object; gang?: object }>(
    { basic: struct({}), gang: struct({ minCount }) },
    ({ basic, gang }, at) => {
      if (!basic === !gang) at.refuse('', 'must have either basic or gang');
    },
  );
}

const POLICY = required(policyWith(required(atLeast(1))));
const CONSTRAINTS = struct({ topology: listOf(struct({ key: required(LABEL_KEY) })) });

export const POD_GROUP = openStruct({
  ...ANY_OBJECT_FIELDS,
  spec: required(
    openStruct({
      schedulingPolicy: POLICY,
      schedulingConstraints: gated('TopologyAwareWorkloadScheduling', CONSTRAINTS),
      priorityClassName: DNS_SUBDOMAIN,
      priority: INT32,
    }),
  ),
});

export const POD_GROUP_LIST = openStruct({
  ...ANY_OBJECT_FIELDS,
  spec: openStruct({ podGroups: listOf(struct({ name: required(DNS_LABEL), policy: POLICY })) }),
});

export const JOB_SCHEDULING = versioned(
  gated(
    'WorkloadWithJob',
    struct({
      schedulingPolicy: policyWith(atLeast(1)),
      schedulingConstraints: CONSTRAINTS,
      ...opaque('disruptionMode resourceClaims'),
    }),
  ),
  { added: SINCE.jobScheduling },
);
