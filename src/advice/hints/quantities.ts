import { NearMiss } from './near-miss';
import { DISK, undeclaredResources } from './undeclared';
import { own } from '../../kube/labels';
import { amountOf, describeAmount, formatAmount, isBytes } from '../../kube/quantity';
import { isExtendedResource } from '../../kube/resources';
import { Container } from '../../kube/types';
import { listed } from '../../kube/wording';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { CPU, Demand, MEMORY } from '../../scheduler/resource-vector';
import { moved } from '../changes';
import { holdersOf, Resize, SIDES } from '../containers';
import { meantBy } from '../known-labels';
import { isStoppedBy, WorkloadProblem } from '../problem';
import { editing, resizing } from '../proposal';
import { Host, mostAllocatable } from '../room';

/** What cdk8s-plus renders for a container with no `resources`. */
const CDK8S_PLUS_DEFAULTS = { requests: { cpu: '1000m', memory: '512Mi' }, limits: { cpu: '1500m', memory: '2048Mi' } };

/** A request this many times the size of the largest node is more likely a slip than a wish. */
const OUTSIZE = 4;

export function hasDefaultResources({ resources }: Container): boolean {
  return SIDES.every((side) =>
    Object.entries(CDK8S_PLUS_DEFAULTS[side]).every(
      ([resource, quantity]) => own(resources?.[side], resource) === quantity,
    ),
  );
}

export function quantityMisses(problem: WorkloadProblem): NearMiss[] {
  const { finding, pending, evidence } = problem;
  const isRefused =
    finding.rule === 'admission-refused' ||
    (finding.rule === 'invalid-spec' && /\bresources\b/.test(finding.field ?? ''));
  if (isRefused) return [...unitMisses(problem, millibytes), ...cdk8sPlusDefault(problem)];
  if (!isStoppedBy(problem, nodeResourcesFit)) return [];
  const hosts = evidence.hostsOf(pending!.set);
  const { demands } = pending!.set.template;
  const tooLarge = demands.filter(({ resource, amount }) =>
    hosts.every(({ allocatable }) => amount > (allocatable[resource] ?? 0)),
  );
  const isLacking = (demand: Demand) =>
    (demand.resource === CPU || demand.resource === MEMORY) &&
    hosts.some((host) => host.room(demand) < demand.amount * (pending!.set.wanted + 1));
  const misnamed = tooLarge.flatMap((demand) => resourceName(problem, demand, hosts));
  return [
    ...(misnamed.length > 0 ? misnamed : undeclaredResources(problem)),
    ...(tooLarge.every(isLacking) && demands.some(isLacking) ? cdk8sPlusDefault(problem) : []),
    ...(hosts.length === 0 ? [] : tooLarge).flatMap((demand) => [
      ...unitMisses(problem, outsize(demand, hosts)),
      ...nominalSize(demand, hosts),
    ]),
  ];
}

/** For a quantity that is probably in the wrong unit: what it says, and what was meant. */
type UnitTest = (resource: string, text: string) => { says: string; meant: string } | undefined;

const millibytes: UnitTest = (resource, text) =>
  isBytes(resource) && /^\d+m$/.test(text)
    ? { says: `${Number.parseInt(text, 10) / 1000} bytes, as m means a thousandth`, meant: text.replace('m', 'Mi') }
    : undefined;

function outsize({ name, resource }: Demand, hosts: readonly Host[]): UnitTest {
  const largest = mostAllocatable(hosts, resource);
  return (each, text) => {
    const amount = amountOf(each, text);
    const meant =
      each === 'cpu'
        ? text.replace(/^(\d{2,}0)(Mi?)?$/, '$1m')
        : // Hundreds of gigabytes are no odd size for a disk.
          isBytes(each) && each !== DISK
          ? text.replace(/^(\d{3,})G(i?)$/, '$1M$2')
          : text;
    const isSlip = each === name && meant !== text && largest > 0 && amount >= OUTSIZE * largest;
    return isSlip ? { says: `${Math.floor(amount / largest)} times what its largest node has`, meant } : undefined;
  };
}

/** One for each container, whose request and limit are corrected together. */
function unitMisses(problem: WorkloadProblem, test: UnitTest): NearMiss[] {
  return holdersOf(problem.workload).flatMap((holder) => {
    const slips = SIDES.flatMap((side) =>
      Object.entries(holder.container.resources?.[side] ?? {}).flatMap(([resource, written]) => {
        const slip = test(resource, `${written}`);
        return slip
          ? [{ ...slip, written, resize: { holder, side, resource, quantity: slip.meant } satisfies Resize }]
          : [];
      }),
    );
    return slips.slice(0, 1).map(({ says, meant, written, resize }) => ({
      hint: `In container ${holder.container.name}, ${resize.resource}: ${written} is ${says}. Did you mean ${meant}?`,
      correction: resizing(
        problem,
        slips.map((slip) => slip.resize),
      )[0],
    }));
  });
}

function nominalSize({ name, resource, amount }: Demand, hosts: readonly Host[]): NearMiss[] {
  return hosts
    .filter(({ capacity, allocatable }) => allocatable[resource] > 0 && amount <= (capacity[resource] ?? 0))
    .slice(0, 1)
    .map(({ pool, capacity, allocatable }) => ({
      hint:
        `A node of pool ${pool} has ${describeAmount(name, capacity[resource])}, but the system keeps some: ` +
        `only ${formatAmount(name, allocatable[resource] ?? 0)} is allocatable to pods, and it requests ${formatAmount(name, amount)}.`,
    }));
}

function resourceName(problem: WorkloadProblem, { name, resource }: Demand, hosts: readonly Host[]): NearMiss[] {
  const isOffered = (number: number) => hosts.some(({ allocatable }) => allocatable[number] > 0);
  if (!isExtendedResource(name) || isOffered(resource)) return [];
  const meant = meantBy(
    name,
    problem.analysis.simulation.cluster.resources.names.filter((_, number) => isOffered(number)),
  );
  if (meant === undefined) return [];
  const edits = holdersOf(problem.workload).flatMap(({ container, path }) =>
    SIDES.flatMap((side) => {
      const quantity = own(container.resources?.[side], name);
      return quantity === undefined || !path ? [] : moved([...path, side, name], [...path, side, meant], quantity);
    }),
  );
  return [
    {
      hint: `None of its nodes offers ${name}. Did you mean ${meant}?`,
      correction: edits.length > 0 ? editing(problem, edits) : undefined,
    },
  ];
}

function cdk8sPlusDefault({ workload, finding }: WorkloadProblem): NearMiss[] {
  const names = holdersOf(workload)
    .filter(({ container }) => hasDefaultResources(container))
    .map(({ container }) => container.name ?? '');
  if (names.length === 0 || (finding.field !== undefined && !/\bcontainers\b/i.test(finding.field))) return [];
  const subject = names.length === 1 ? `Container ${names[0]} has` : `Containers ${listed(names)} each have`;
  return [
    {
      hint: `${subject} cdk8s-plus' default resources: a request of 1 CPU and 512Mi, and a limit of 1.5 CPU and 2Gi. Set resources to what it needs.`,
    },
  ];
}
