import {
  KARPENTER_PROVIDERS,
  karpenterMemoryMiB,
  KarpenterProviderName,
  karpenterRoomOn,
  labelsOfMachine,
  MachineType,
  machineTypesOf,
  withRoom,
} from '../../../catalog';
import { compareText, memo } from '../../../kube/collections';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, own } from '../../../kube/labels';
import { nearest } from '../../../kube/nearest';
import { meetsAll, valueMeets } from '../../../kube/selectors';
import { Labels } from '../../../kube/types';
import { MachineDescription, MachineQuery } from '../description';
import { standInRange } from '../stand-ins';

export interface ChosenMachines {
  /** Small to large, and never empty. */
  readonly machines: readonly MachineDescription[];
  /** False if the requirements rule out every machine there is. `machines` then holds a stand-in. */
  readonly launches: boolean;
  readonly assumptions: readonly string[];
}

/** By query. Each trial of a fix reads the pools again, and pools often ask for the same machines. */
const choices = new Map<string, ChosenMachines>();
const MAX_REMEMBERED = 100;

/** Whether the catalog has this label's value, or its absence, for each of the provider's machines. */
export function isMachineLabel(provider: KarpenterProviderName, key: string): boolean {
  const { cloud, prefix, known } = KARPENTER_PROVIDERS[provider];
  if (key === ARCH_LABEL || (cloud === 'azure' && /^kubernetes\.azure\.com\/sku-(cpu|memory)$/.test(key))) return true;
  return (
    cloud !== undefined &&
    (key === INSTANCE_TYPE_LABEL || (key.startsWith(prefix) && Object.hasOwn(known, key.slice(prefix.length))))
  );
}

export function chooseMachines(query: MachineQuery): ChosenMachines {
  if (choices.size > MAX_REMEMBERED) choices.clear();
  return memo(choices, JSON.stringify(query), () => choose(query));
}

function choose(query: MachineQuery): ChosenMachines {
  const { provider, requirements, imageFamily } = query;
  const chosen = requirements.reduce(
    (types, requirement) => {
      const valueOn = labelReader(provider, requirement.key);
      return types.filter((type) => valueMeets(requirement, valueOn(type)));
    },
    typesOf(provider).filter(({ arch }) => imageFamily !== 'windows' || arch === 'amd64'),
  );
  const unknown = unknownNames(query);
  if (chosen.length > 0) {
    const assumptions =
      unknown.length > 0 ? [`the catalog has no ${unknown.join(', ')}, so only its other machines are tried`] : [];
    return { machines: describeAll(chosen.sort(smallerFirst), query), launches: true, assumptions };
  }
  const ofArch = query.requirements.filter(({ key }) => key === ARCH_LABEL);
  const standIns = standInRange().filter(({ labels }) => meetsAll(ofArch, labels));
  if (standIns.length === 0 || (query.provider !== 'other' && unknown.length === 0)) {
    return {
      machines: standInRange().slice(0, 1),
      launches: false,
      assumptions: ['no machine in the catalog meets all of its requirements, so it launches no node'],
    };
  }
  const lacking = unknown.length > 0 ? unknown.join(', ') : 'machines of its provider';
  return {
    machines: standIns,
    launches: true,
    assumptions: [`the catalog has no ${lacking}, so a machine of any size is assumed to be on offer`],
  };
}

/** The labels that a provider gives a node for its machine. */
export function machineLabels(provider: KarpenterProviderName, type: MachineType): Labels {
  const labels = Object.entries(labelsOfMachine(type));
  readersOf(provider).forEach((read, key) => {
    const value = read(type);
    if (value !== undefined) labels.push([key, value]);
  });
  return Object.fromEntries(labels);
}

type LabelReader = (type: MachineType) => string | undefined;

const readers = new Map<KarpenterProviderName, ReadonlyMap<string, LabelReader>>();

/** Those of the provider's own labels, by key. */
function readersOf(provider: KarpenterProviderName): ReadonlyMap<string, LabelReader> {
  const { prefix, known } = KARPENTER_PROVIDERS[provider];
  return memo(
    readers,
    provider,
    () => new Map(Object.entries(known).map(([name, read]) => [prefix + name, (type) => read(type)?.toString()])),
  );
}

/** Reads one label, so that a machine that is ruled out never gets the others. */
function labelReader(provider: KarpenterProviderName, key: string): LabelReader {
  if (key === ARCH_LABEL) return ({ arch }) => arch;
  return readersOf(provider).get(key) ?? ((type) => own(labelsOfMachine(type), key));
}

function typesOf(provider: KarpenterProviderName): MachineType[] {
  const { cloud } = KARPENTER_PROVIDERS[provider];
  return cloud ? machineTypesOf(cloud) : [];
}

function smallerFirst(left: MachineType, right: MachineType): number {
  const accelerators = ({ gpus, neuron }: MachineType): number => gpus?.count ?? neuron?.devices ?? 0;
  return (
    left.cpus - right.cpus ||
    left.memoryMiB - right.memoryMiB ||
    accelerators(left) - accelerators(right) ||
    compareText(left.arch, right.arch)
  );
}

/** Machines of one size share their lists of resources, so that whatever reads those does so once for them all. */
function describeAll(types: readonly MachineType[], query: MachineQuery): MachineDescription[] {
  // Auto Mode's image is a Bottlerocket.
  const settings: MachineQuery = query.provider === 'eks-auto-mode' ? { ...query, imageFamily: 'bottlerocket' } : query;
  const bySize = new Map<string, Pick<MachineDescription, 'allocatable' | 'capacity'>>();
  return types.map((type) => {
    const room = karpenterRoomOn(type, settings);
    // Karpenter holds its estimate of a node's memory against the pool's limits, and not the nominal size.
    const memory = `${karpenterMemoryMiB(type, query)}Mi`;
    const size = JSON.stringify([room, memory, type.cpus, type.gpus, type.neuron]);
    const { allocatable, capacity } = memo(bySize, size, () => {
      const machine = withRoom(type, room);
      return { allocatable: machine.allocatable, capacity: { ...machine.capacity, memory } };
    });
    return { name: type.name, labels: machineLabels(query.provider, type), allocatable, capacity };
  });
}

/**
 * Machines, families and GPUs that are asked for by name and that the catalog lacks: they are newer than it, or
 * misspelt.
 */
function unknownNames({ provider, requirements }: MachineQuery): string[] {
  const named = requirements.filter(
    ({ key, operator }) => operator === 'In' && /(-type|-family|-series|-name|-generation|-version)$/.test(key),
  );
  return named.flatMap(({ key, values = [] }) => {
    const valueOn = labelReader(provider, key);
    const known = new Set(
      typesOf(provider)
        .sort(smallerFirst)
        .map((type) => valueOn(type) ?? ''),
    );
    return values
      .filter((value) => !known.has(value))
      .map((value) => {
        const meant = key === INSTANCE_TYPE_LABEL ? nearest(value, known) : undefined;
        return `${key}=${value}${meant ? ` (the nearest is ${meant})` : ''}`;
      });
  });
}
