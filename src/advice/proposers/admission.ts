import { withLimitRangeDefaults } from '../../input/admission/limit-ranger';
import { Remedy } from '../../input/admission/plugin';
import { own } from '../../kube/labels';
import { amountOf, isKnown, parseMilli, toQuantity } from '../../kube/quantity';
import { withDefaultRequests } from '../../kube/resources';
import { LimitRange, LimitRangeItem, ResourceList, ResourceQuota } from '../../kube/types';
import { UNKNOWN_AMOUNT } from '../../kube/unknown';
import { podField, templatePath } from '../../workloads/field-map';
import { holdersOf, Resize, resourcesIn, Side, SIDES } from '../containers';
import { WorkloadProblem } from '../problem';
import { editing, editingPod, Proposal, resizing } from '../proposal';

/**
 * What admission fills in itself, and a class that does not exist. A RuntimeClass is never dropped: it may be a
 * sandbox.
 */
const DISPENSABLE_FIELDS = ['priority', 'preemptionPolicy', 'overhead', 'priorityClassName'];

/** A place to start from, for a container that has to state something and states nothing. */
const MODEST: ResourceList = { cpu: '100m', memory: '128Mi' };

type Amounts = Partial<Record<Side, number>>;

/** For pods that are refused whatever else runs. */
export function meetAdmission(problem: WorkloadProblem): Proposal[] {
  const { finding, workload, pending } = problem;
  if (finding.rule !== 'admission-refused' || pending) return [];
  if (workload.remedies) return workload.remedies.flatMap((remedy) => applying(remedy, problem));
  const field = DISPENSABLE_FIELDS.find((name) => finding.field === podField(workload, name));
  return field ? editingPod(problem, [field], undefined) : resizing(problem, withinBounds(problem));
}

function applying({ of, edits }: Remedy, problem: WorkloadProblem): Proposal[] {
  const { workload, analysis } = problem;
  if (of === 'namespace') {
    const home = analysis.model.inventory.accepted('Namespace').find(({ name }) => name === workload.namespace)!;
    return [editing(problem, edits, undefined, home.index)];
  }
  const placed = edits.flatMap(({ path: inTemplate, value }) => {
    const path = templatePath(workload, inTemplate);
    return path ? [{ path, value }] : [];
  });
  return placed.length === edits.length ? [editing(problem, placed, { type: 'edit-template', edits })] : [];
}

/** The nearest requests and limits that the namespace's LimitRanges allow, with all those that its quotas count. */
function withinBounds({
  workload,
  analysis: {
    model: { inventory },
  },
}: WorkloadProblem): Resize[] {
  const ranges = inventory.byNamespace<LimitRange>('LimitRange').get(workload.namespace) ?? [];
  const holders = holdersOf(workload);
  const items = ranges
    .flatMap(({ object }) => object.spec?.limits ?? [])
    .filter(({ type }) => type === 'Container' || (type === 'Pod' && holders.length === 1));
  const quotas = inventory.byNamespace<ResourceQuota>('ResourceQuota').get(workload.namespace) ?? [];
  const counted = new Set(
    quotas
      .flatMap(({ object }) => Object.keys(object.spec?.hard ?? {}))
      .map((line) => (line.includes('.') ? line : `requests.${line}`)),
  );
  const defaulted = withLimitRangeDefaults(withDefaultRequests(workload.written), ranges);
  const bound = items.flatMap(({ min, max, maxLimitRequestRatio }) =>
    Object.keys({ ...min, ...max, ...maxLimitRequestRatio }),
  );
  const resources = new Set([...Object.keys(MODEST), ...bound]);

  return holders.flatMap((holder) =>
    [...resources].flatMap((resource) => {
      const { requests, limits } = resourcesIn(defaulted, holder);
      // An amount that is filled in later may clash with any that is chosen for the other side.
      if ([requests, limits].some((list) => own(list, resource) === UNKNOWN_AMOUNT)) return [];
      const present: Amounts = { requests: amountIn(requests, resource), limits: amountIn(limits, resource) };
      const stated = { ...present };
      for (const side of SIDES) {
        if (counted.has(`${side}.${resource}`)) stated[side] ??= stated.requests ?? amountIn(MODEST, resource);
      }
      const wanted = items.reduce((amounts, item) => bounded(amounts, item, resource), stated);
      if (wanted.limits !== undefined) wanted.limits = Math.max(wanted.limits, wanted.requests ?? 0);
      return SIDES.filter((side) => wanted[side] !== present[side]).map((side) => ({
        holder,
        side,
        resource,
        quantity: toQuantity(resource, wanted[side]!),
      }));
    }),
  );
}

function bounded(
  { requests, limits }: Amounts,
  { min, max, maxLimitRequestRatio }: LimitRangeItem,
  resource: string,
): Amounts {
  const [least, most] = [amountIn(min, resource), amountIn(max, resource)];
  const clamped = (amount: number | undefined) =>
    amount === undefined ? undefined : Math.min(Math.max(amount, least ?? 0), most ?? Infinity);
  const ratio = Number(parseMilli(own(maxLimitRequestRatio, resource) ?? 0)) / 1000;
  if (!ratio) return { requests: clamped(requests ?? least), limits: clamped(limits ?? most) };
  const request = clamped(requests || amountIn(MODEST, resource) || 1)!;
  return { requests: request, limits: clamped(Math.min(limits ?? Infinity, Math.floor(request * ratio))) };
}

function amountIn(list: ResourceList | undefined, resource: string): number | undefined {
  const quantity = own(list, resource);
  return isKnown(quantity) ? amountOf(resource, quantity) : undefined;
}
