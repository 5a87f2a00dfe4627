import { Cloud, MachineType } from './machine-type';
import { parseRow } from './table-format';
import { InputError } from '../kube/errors';
import { nearest } from '../kube/nearest';

const CLOUD_NAMES: Record<Cloud, string> = { aws: 'EC2', gcp: 'Compute Engine', azure: 'Azure' };

/* eslint-disable @typescript-eslint/no-require-imports -- a table is loaded only when it is used */
const TABLES: Record<Cloud, () => { ROWS: string }> = {
  aws: () => require('./tables/aws'),
  gcp: () => require('./tables/gcp'),
  azure: () => require('./tables/azure'),
};
/* eslint-enable @typescript-eslint/no-require-imports */

const loaded = new Map<Cloud, ReadonlyMap<string, MachineType>>();

function tableOf(cloud: Cloud): ReadonlyMap<string, MachineType> {
  if (!loaded.has(cloud)) {
    const types = TABLES[cloud]()
      .ROWS.trim()
      .split('\n')
      .map((row) => parseRow(row, cloud));
    loaded.set(cloud, new Map(types.map((type) => [type.name, type])));
  }
  return loaded.get(cloud)!;
}

export function machineTypesOf(cloud: Cloud): MachineType[] {
  return [...tableOf(cloud).values()];
}

/** The clouds spell their names differently enough that one table is all that a name needs. */
export function cloudOfName(name: string): Cloud {
  if (/^standard_/i.test(name)) return 'azure';
  return name.includes('.') ? 'aws' : 'gcp';
}

export function findMachineType(name: string): MachineType | undefined {
  return tableOf(cloudOfName(name)).get(name) ?? customMachineType(name);
}

/** Compute Engine's custom types have their size in their name, as in `n2-custom-8-32768`. */
function customMachineType(name: string): MachineType | undefined {
  const match = /^(?:(n2|n2d|n4|n4a|n4d|e2)-)?custom-([1-9]\d{0,2})-([1-9]\d{2,6})(?:-ext)?$/.exec(name);
  if (!match) return undefined;
  return {
    name,
    cloud: 'gcp',
    arch: match[1] === 'n4a' ? 'arm64' : 'amd64',
    cpus: Number(match[2]),
    memoryMiB: Number(match[3]),
  };
}

/**
 * Throws an InputError that suggests the nearest name and ends with `otherwise`, the caller's way to describe a machine
 * by its size.
 */
export function machineTypeNamed(
  name: string,
  otherwise = 'describe it with Machine.sized({ cpu, memory })',
): MachineType {
  const type = findMachineType(name);
  if (type) return type;
  const meant = nearestMachineType(name);
  const hint = meant
    ? `Did you mean ${meant.name} (${CLOUD_NAMES[meant.cloud]})? If not,`
    : 'If it is new or from elsewhere,';
  throw new InputError(`unknown machine ${JSON.stringify(name)}. ${hint} ${otherwise}`);
}

function nearestMachineType(name: string): MachineType | undefined {
  const names = (Object.keys(TABLES) as Cloud[]).flatMap((cloud) => [...tableOf(cloud).keys()]);
  const meant =
    names.find((known) => known.toLowerCase() === `standard_${name.toLowerCase()}`) ?? nearest(name, names, 3);
  return meant === undefined ? undefined : findMachineType(meant);
}
