import { CAPACITY_TYPE_LABEL, GPU_RESOURCES } from '../../catalog';
import { sum } from '../../kube/collections';
import { ARCH_LABEL, own } from '../../kube/labels';
import { MachineType } from '../../scheduler/node-group';
import { CPU, MEMORY, ResourceNames } from '../../scheduler/resource-vector';
import { Offer } from '../offers';

// The catalog's prices are not used here, so that a price never changes a verdict.
// These are rough ratios in the clouds' lists, with one x86 CPU on demand as the unit.
const GIBIBYTE_OF_MEMORY = 0.1;
const ACCELERATOR = 10;
const ARM_FACTOR = 0.8;
const SPOT_FACTOR = 0.35;

export const ACCELERATORS = new Set<string>([...Object.values(GPU_RESOURCES), 'aws.amazon.com/neuron']);

/** A number that ranks machines about as their prices do. */
export function priceRankOf({ labels, capacity }: MachineType, { names }: ResourceNames): number {
  const accelerators = sum(names.entries(), ([resource, name]) =>
    ACCELERATORS.has(name) ? (capacity[resource] ?? 0) : 0,
  );
  const parts = capacity[CPU] / 1000 + (GIBIBYTE_OF_MEMORY * capacity[MEMORY]) / 2 ** 30 + ACCELERATOR * accelerators;
  return own(labels, ARCH_LABEL) === 'arm64' ? ARM_FACTOR * parts : parts;
}

export function discountOn({ sample }: Offer): number {
  return own(sample.labels, CAPACITY_TYPE_LABEL) === 'spot' ? SPOT_FACTOR : 1;
}
