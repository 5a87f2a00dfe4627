/** Nodes, Namespaces, and the classes that pods name. */

import { distinct, DNS_LABEL, LABEL_KEY, LABELS, textWith } from './common';
import { clusterObject, STATUS } from './metadata';
import { TOLERATION } from './placement';
import { PREEMPTION_POLICY } from './pod';
import { amountProblem, OVERHEAD, resourceList } from './resources';
import { dnsLabelProblem, labelValueProblem } from '../../names';
import { podSecurityLabelProblem } from '../../pod-security';
import { SYSTEM_PRIORITIES } from '../../priorities';
import { EFFECTS } from '../../taints';
import { KubeObject, NodeTaint, PriorityClass, Toleration } from '../../types';
import {
  BOOLEAN,
  derive,
  essential,
  gated,
  INT32,
  listOf,
  oneOf,
  OPAQUE,
  opaque,
  required,
  Shape,
  STRING,
  struct,
} from '../shape';
import { Site } from '../site';
import { quote } from '../wording';

/** The same shape, with unknown fields let through at every level. */
function lenient(shape: Shape): Shape {
  const fields = shape.fields && new Map([...shape.fields].map(([name, field]) => [name, lenient(field)]));
  return derive(shape, { fields, item: shape.item && lenient(shape.item), others: fields && 'keep' });
}

const TAINT = struct({
  key: essential(LABEL_KEY),
  value: textWith(labelValueProblem),
  effect: essential(oneOf(...EFFECTS)),
});

const TAINTS = listOf(
  TAINT,
  distinct<NodeTaint>(({ key, effect }) => `the key ${quote(key)} with the effect ${effect}`),
);

const NODE_RESOURCES = resourceList(undefined, amountProblem);

/** Nodes are read from clusters rather than applied to them, so a field that we do not know is no mistake. */
export const NODE = lenient(
  clusterObject({
    spec: struct({ taints: TAINTS, unschedulable: BOOLEAN }),
    status: struct({
      allocatable: NODE_RESOURCES,
      capacity: NODE_RESOURCES,
      nodeInfo: struct({ kubeletVersion: STRING }),
      declaredFeatures: gated('NodeDeclaredFeatures', listOf(STRING)),
    }),
  }),
);

export const NAMESPACE = clusterObject(
  { spec: struct({ finalizers: OPAQUE }), ...STATUS },
  checkPodSecurityLabels,
  dnsLabelProblem,
);

function checkPodSecurityLabels({ metadata }: KubeObject, at: Site): void {
  for (const [key, value] of Object.entries(metadata?.labels ?? {})) {
    const problem = podSecurityLabelProblem(key, value);
    if (problem) at.refuse(`metadata.labels[${key}]`, `${quote(value)} ${problem}`);
  }
}

const HIGHEST_USER_PRIORITY = 1_000_000_000;

export const PRIORITY_CLASS = clusterObject<PriorityClass>(
  {
    value: INT32,
    globalDefault: BOOLEAN,
    preemptionPolicy: PREEMPTION_POLICY,
    ...opaque('description'),
  },
  ({ metadata, value = 0, globalDefault }, at) => {
    const name = metadata?.name ?? '';
    if (name.startsWith('system-')) {
      if (SYSTEM_PRIORITIES.get(name) !== value || globalDefault) {
        at.refuse(
          'metadata.name',
          `${quote(name)} is not allowed: the prefix "system-" is kept for the built-in classes, which cannot be changed`,
        );
      }
    } else if (value > HIGHEST_USER_PRIORITY) {
      at.refuse('value', `${value} is not allowed: must be at most ${HIGHEST_USER_PRIORITY}`);
    }
  },
);

function identityOf({ key = '', operator = '', value = '', effect = '' }: Toleration): string {
  return JSON.stringify({ key, operator, value, effect });
}

export const RUNTIME_CLASS = clusterObject({
  handler: required(DNS_LABEL),
  overhead: struct({ podFixed: OVERHEAD }),
  scheduling: struct({ nodeSelector: LABELS, tolerations: listOf(TOLERATION, distinct(identityOf)) }),
});
