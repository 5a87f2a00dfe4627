import { Cloud, Ec2Details, MachineType } from './machine-type';

/*
 * A table has a line for each machine: its name, CPUs and memory in MiB, then whichever of these apply.
 *
 *   arm    shared    pods=COUNT    gpu=COUNT,MAKER,MODEL,MIB    neuron=DEVICES,CORES
 *   ec2=CPU_MAKER,MHZ,HYPERVISOR,ENCRYPTS,NETWORK,EBS,NVME,POD_INTERFACES,EFA
 */

export function formatRow({
  name,
  cpus,
  memoryMiB,
  arch,
  sharedCore,
  addressablePods,
  gpus,
  neuron,
  ec2,
}: MachineType): string {
  return [
    name,
    cpus,
    memoryMiB,
    arch === 'arm64' && 'arm',
    sharedCore && 'shared',
    addressablePods && `pods=${addressablePods}`,
    gpus && `gpu=${[gpus.count, gpus.maker, gpus.model, gpus.memoryMiB].join(',').replace(/,+$/, '')}`,
    neuron && `neuron=${neuron.devices},${neuron.cores}`,
    ec2 && `ec2=${formatEc2(ec2)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function parseRow(row: string, cloud: Cloud): MachineType {
  const [name, cpus, memoryMiB, ...traits] = row.split(' ');
  const values: Record<string, string[] | undefined> = {};
  for (const trait of traits) {
    const equals = trait.indexOf('=');
    if (equals > 0) values[trait.slice(0, equals)] = trait.slice(equals + 1).split(',');
  }
  const { pods, gpu, neuron, ec2 } = values;
  return {
    name,
    cloud,
    arch: traits.includes('arm') ? 'arm64' : 'amd64',
    cpus: Number(cpus),
    memoryMiB: Number(memoryMiB),
    addressablePods: pods && Number(pods[0]),
    sharedCore: traits.includes('shared') || undefined,
    gpus: gpu && {
      count: Number(gpu[0]),
      maker: gpu[1],
      model: gpu[2] || undefined,
      memoryMiB: Number(gpu[3]) || undefined,
    },
    neuron: neuron && { devices: Number(neuron[0]), cores: Number(neuron[1]) },
    ec2: ec2 && parseEc2(ec2),
  };
}

function formatEc2(ec2: Ec2Details): string {
  const amounts = [ec2.networkBandwidth, ec2.ebsBandwidth, ec2.nvmeGB, ec2.podInterfaces, ec2.efaInterfaces];
  return [ec2.cpuMaker, ec2.clockMHz, ec2.hypervisor, Number(ec2.encryptsInTransit), ...amounts]
    .join(',')
    .replace(/,+$/, '');
}

function parseEc2(values: readonly string[]): Ec2Details {
  const amountAt = (at: number) => Number(values[at]) || undefined;
  return {
    cpuMaker: values[0],
    clockMHz: Number(values[1]),
    hypervisor: values[2],
    encryptsInTransit: values[3] === '1',
    networkBandwidth: amountAt(4),
    ebsBandwidth: amountAt(5),
    nvmeGB: amountAt(6),
    podInterfaces: amountAt(7),
    efaInterfaces: amountAt(8),
  };
}
