import { Launch, Launcher } from './launcher';
import { Offer } from './offers';
import { memo, sortedBy } from '../kube/collections';
import { MachineType } from '../scheduler/node-group';
import { PodTemplate } from '../scheduler/pod-info';
import { addDemands, amountIn, Demand, hasRoom, timesFitting } from '../scheduler/resource-vector';

/**
 * For each offer, the first machine that holds the whole backlog beside the DaemonSets' pods, else the one that holds
 * most of it. An offer in which none holds even one pod is left out.
 */
export function sizedLaunches(
  template: PodTemplate,
  offers: readonly Offer[],
  machinesIn: (offer: Offer) => readonly MachineType[],
  launcher: Launcher,
): Launch[] {
  let backlog: readonly Demand[] | undefined;
  const backlogOnce = () => (backlog ??= launcher.demanders.backlogOf(template));
  // Offers that differ only in their zone have the same machines, and as a rule the same DaemonSets.
  const choices = new Map<readonly MachineType[], { overhead: readonly Demand[]; machine?: MachineType }>();
  const launches: Launch[] = [];
  for (const offer of offers) {
    const [machines, overhead] = [machinesIn(offer), launcher.overheadOn(offer)];
    let choice = choices.get(machines);
    if (choice?.overhead !== overhead) {
      const allowed = launcher.withinLimits(offer.group, machines);
      choice = { overhead, machine: machineFor(machines, allowed, overhead, template, backlogOnce) };
      choices.set(machines, choice);
    }
    if (choice.machine) launches.push({ offer, machine: choice.machine });
  }
  return launches;
}

function machineFor(
  machines: readonly MachineType[],
  allowed: readonly MachineType[],
  overhead: readonly Demand[],
  { demands }: PodTemplate,
  backlog: () => readonly Demand[],
): MachineType | undefined {
  if (allowed.length === 0) return undefined;
  // A DaemonSet that fits no machine at all is at fault itself, and does not keep the pool from growing.
  const counted = machines.some(({ allocatable }) => hasRoom(allocatable, overhead))
    ? overhead
    : overhead.filter(({ resource }) => demands.some((own) => own.resource === resource));
  const holding = (needs: readonly Demand[]) => {
    const all = needs.map(({ name, resource, amount }) => ({
      name,
      resource,
      amount: amount + amountIn(counted, resource),
    }));
    return ({ allocatable }: MachineType) => hasRoom(allocatable, all) && hasRoom(allocatable, counted);
  };
  const holdsOne = holding(demands);
  if (!allowed.some(holdsOne)) return undefined;
  if (allowed.length === 1) return allowed[0];

  const holdingAll = allowed.find(holding(backlog()));
  if (holdingAll) return holdingAll;
  const holdingOne = allowed.filter(holdsOne);
  const pods = holdingOne.map(({ allocatable }) => timesFitting(addDemands([...allocatable], counted, -1), demands));
  return holdingOne[pods.indexOf(Math.max(...pods))];
}

/** The machine that holds most of such pods, and of those the largest. */
export function roomiestIn({ machines }: Offer, { demands }: PodTemplate): MachineType {
  return sortedBy(unbeatenAmong(machines), ({ allocatable }) => [
    -timesFitting(allocatable, demands),
    ...allocatable.map((amount) => -amount),
  ])[0];
}

const NO_LIMITS: readonly Demand[] = [];
const unbeaten = new WeakMap<readonly MachineType[], Map<readonly Demand[], MachineType[]>>();

/** One machine beats another if it has as much of everything, and counts for no more against these limits. */
export function unbeatenAmong(machines: readonly MachineType[], limits = NO_LIMITS): readonly MachineType[] {
  const beats = (one: MachineType, other: MachineType) =>
    other.allocatable.every((amount, resource) => (one.allocatable[resource] ?? 0) >= amount) &&
    limits.every(({ resource }) => (one.capacity[resource] ?? 0) <= (other.capacity[resource] ?? 0));
  const keepUnbeaten = (kept: MachineType[], machine: MachineType) =>
    kept.some((one) => beats(one, machine)) ? kept : [machine, ...kept.filter((other) => !beats(machine, other))];
  return memo(
    memo(unbeaten, machines, () => new Map<readonly Demand[], MachineType[]>()),
    limits,
    () => machines.reduceRight(keepUnbeaten, []),
  );
}
