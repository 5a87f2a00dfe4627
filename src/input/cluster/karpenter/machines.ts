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
import { memo } from '../../../kube/collections';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, own } from '../../../kube/labels';
import { nearest } from '../../../kube/nearest';
import { meetsAll } from '../../../kube/selectors';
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

interface Offer {
  readonly type: MachineType;
  readonly labels: Labels;
}

const offers = new Map<KarpenterProviderName, readonly Offer[]>();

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
  const chosen = offersOf(query.provider).filter(
    ({ type, labels }) =>
      (query.imageFamily !== 'windows' || type.arch === 'amd64') && meetsAll(query.requirements, labels),
  );
  const unknown = unknownNames(query);
  if (chosen.length > 0) {
    const assumptions =
      unknown.length > 0 ? [`the catalog has no ${unknown.join(', ')}, so only its other machines are tried`] : [];
    return { machines: chosen.map((offer) => describeOffer(offer, query)), launches: true, assumptions };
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
  const { prefix, known } = KARPENTER_PROVIDERS[provider];
  const labels: Record<string, string> = { ...labelsOfMachine(type) };
  for (const name in known) {
    const value = known[name](type);
    if (value !== undefined) labels[prefix + name] = `${value}`;
  }
  return labels;
}

function offersOf(provider: KarpenterProviderName): readonly Offer[] {
  const { cloud } = KARPENTER_PROVIDERS[provider];
  if (cloud === undefined) return [];
  return memo(offers, provider, () =>
    machineTypesOf(cloud)
      .sort(smallerFirst)
      .map((type) => ({ type, labels: machineLabels(provider, type) })),
  );
}

function smallerFirst(left: MachineType, right: MachineType): number {
  const accelerators = ({ gpus, neuron }: MachineType): number => gpus?.count ?? neuron?.devices ?? 0;
  return (
    left.cpus - right.cpus ||
    left.memoryMiB - right.memoryMiB ||
    accelerators(left) - accelerators(right) ||
    left.arch.localeCompare(right.arch)
  );
}

function describeOffer({ type, labels }: Offer, query: MachineQuery): MachineDescription {
  // Auto Mode's image is a Bottlerocket.
  const settings: MachineQuery = query.provider === 'eks-auto-mode' ? { ...query, imageFamily: 'bottlerocket' } : query;
  const machine = withRoom(type, karpenterRoomOn(type, settings));
  // Karpenter holds its estimate of a node's memory against the pool's limits, and not the nominal size.
  return { ...machine, labels, capacity: { ...machine.capacity, memory: `${karpenterMemoryMiB(type, query)}Mi` } };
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
    const known = new Set(offersOf(provider).map(({ labels }) => own(labels, key) ?? ''));
    return values
      .filter((value) => !known.has(value))
      .map((value) => {
        const meant = key === INSTANCE_TYPE_LABEL ? nearest(value, known) : undefined;
        return `${key}=${value}${meant ? ` (the nearest is ${meant})` : ''}`;
      });
  });
}
