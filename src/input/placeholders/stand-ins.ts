import { Path } from '../../kube/api-server/wording';
import { UNKNOWN_AMOUNT, UNKNOWN_CLASS } from '../../kube/unknown';

/** More than any cluster has, and a whole number for what is counted. */
const PLENTY = '1P';
const ANY_AMOUNTS = { cpu: UNKNOWN_AMOUNT, memory: UNKNOWN_AMOUNT };

/**
 * The fields whose absence would ask more of the cluster than some value does, by how their path ends. A request for
 * an extended resource is not one: it has to equal its limit, and so it defaults to that.
 */
const STAND_INS: readonly (readonly [ending: RegExp, value: unknown])[] = [
  [/ requests (cpu|memory|ephemeral-storage|storage)$/, UNKNOWN_AMOUNT],
  [/(?<!^ spec) limits \D\S*$/, UNKNOWN_AMOUNT],
  [/ limits \d+ (min|max|default|defaultRequest|maxLimitRequestRatio) \S+$/, UNKNOWN_AMOUNT],
  [/ (containers|initContainers) \d+ resources$/, { requests: ANY_AMOUNTS, limits: ANY_AMOUNTS }],
  [/ (containers|initContainers) \d+ resources (requests|limits)$/, ANY_AMOUNTS],
  [/ (hard \S+|nominalQuota|capacity storage)$/, PLENTY],
  [/ ((priority|runtime|storage)ClassName|storageClass)$/, UNKNOWN_CLASS],
  [/ gang minCount$/, 1],
  [/ tolerations$/, [{ operator: 'Exists' }]],
  [/ pod-security\.kubernetes\.io\/(enforce|audit|warn)$/, 'privileged'],
  [/ pod-security\.kubernetes\.io\/(enforce|audit|warn)-version$/, 'v1.0'],
  [/ runAsNonRoot$/, true],
  [/ allowPrivilegeEscalation$/, false],
  [/ capabilities drop \d+$/, 'ALL'],
];

/** Undefined if the field can simply go. */
export function standInAt(path: Path): unknown {
  const text = ` ${path.join(' ')}`;
  return STAND_INS.find(([ending]) => ending.test(text))?.[1];
}
