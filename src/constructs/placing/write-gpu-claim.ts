import { createHash } from 'node:crypto';
import { contradictsWritten } from './contradiction';
import { Editor } from './editor';
import { Target } from './target';
import { DIRECT, With } from './wish';
import { modelWords, NVIDIA_DRIVER } from '../../input/devices/nvidia';
import { DeviceClaimSpec } from '../../kube/devices';
import { toQuantity } from '../../kube/quantity';
import { PodResourceClaim } from '../../kube/types';
import { GpuClaim } from '../gpus';
import { MIB } from '../quantities';

/** The name of the claim in the pod, and of its one request. */
const CLAIM = 'gpus';
const MAX_STEM_LENGTH = 200;

/** A ResourceClaimTemplate that a workload's pods have been made to name. */
export interface WantedClaimTemplate {
  readonly target: Target;
  readonly name: string;
  readonly spec: DeviceClaimSpec;
}

/** Has the pod claim its GPUs from a template, and the container at an index use them. */
export function writeGpuClaim(editor: Editor, container: number, wanted: readonly With<'gpus'>[]): void {
  if (editor.list<PodResourceClaim>('resourceClaims').some(({ name }) => name === CLAIM)) {
    if (wanted[0].nearness === DIRECT) contradictsWritten(wanted, 'resourceClaims', `it has a claim named ${CLAIM}`);
    return;
  }
  const { target } = editor;
  const spec = claimSpecFor(wanted[0].gpus.count, wanted[0].gpus.claim!);
  const name = templateName(target, spec);
  editor.add(['resourceClaims'], [{ name: CLAIM, resourceClaimTemplateName: name }], wanted);
  editor.add(['containers', `${container}`, 'resources', 'claims'], [{ name: CLAIM }], wanted);
  editor.claimTemplates.push({ target, name, spec });
}

function claimSpecFor(count: number, { deviceClassName, model, memoryMiB, migProfile }: GpuClaim): DeviceClaimSpec {
  const [attributes, capacity] = ['attributes', 'capacity'].map((field) => `device.${field}['${NVIDIA_DRIVER}']`);
  const expressions = [
    // Whole words, so that a10 is not A100.
    ...modelWords(model ?? '').map((word) => `${attributes}.productName.lowerAscii().matches(r'\\b${word}\\b')`),
    ...(memoryMiB ? [`${capacity}.memory.compareTo(quantity('${toQuantity('memory', memoryMiB * MIB)}')) >= 0`] : []),
    ...(migProfile ? [`${attributes}.profile == '${migProfile}'`] : []),
  ];
  const selectors = expressions.length > 0 && { selectors: expressions.map((expression) => ({ cel: { expression } })) };
  return {
    devices: {
      requests: [{ name: CLAIM, exactly: { deviceClassName, allocationMode: 'ExactCount', count, ...selectors } }],
    },
  };
}

/** A template cannot be changed, so its name ends in a digest. Other GPUs then mean a new template, and an update. */
function templateName({ manifest: { kind, metadata }, part, object }: Target, spec: DeviceClaimSpec): string {
  const owner = [kind, metadata?.name ?? object.node.path, part?.name];
  const digest = createHash('sha256')
    .update(JSON.stringify([owner, spec]))
    .digest('hex')
    .slice(0, 8);
  const stem = (metadata?.name ?? metadata?.generateName ?? CLAIM).slice(0, MAX_STEM_LENGTH).replace(/[.-]+$/, '');
  return `${stem}-${CLAIM}-${digest}`;
}
