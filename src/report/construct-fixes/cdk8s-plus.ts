import { sizeCall } from './notation';
import { securityContextProps } from './security-context';
import { Resize, SIDES } from '../../advice/containers';
import { Gist } from '../../advice/step';
import { Workload } from '../../input/workload';
import { groupBy } from '../../kube/collections';
import { own } from '../../kube/labels';
import { amountOf } from '../../kube/quantity';
import { isExtendedResource } from '../../kube/resources';
import { Container } from '../../kube/types';

/** cdk8s-plus puts this label on every pod that it makes. */
const CDK8S_PLUS_LABEL = 'cdk8s.io/metadata.addr';

const RESOURCE_PROPS = new Map([
  ['cpu', 'cpu'],
  ['memory', 'memory'],
  ['ephemeral-storage', 'ephemeralStorage'],
]);

/** The prop that makes a change in a cdk8s-plus workload. Other constructs take the manifest's own fields. */
export function cdk8sPlusProp(gist: Gist, { labels, written }: Workload): string | undefined {
  if (own(labels, CDK8S_PLUS_LABEL) === undefined) return undefined;
  switch (gist.type) {
    case 'set-replicas':
      return `replicas: ${gist.replicas}`;
    case 'recreate':
      return 'strategy: DeploymentStrategy.recreate()';
    case 'forgo-surge':
      return `strategy: DeploymentStrategy.rollingUpdate({ maxSurge: PercentOrAbsolute.absolute(0), maxUnavailable: PercentOrAbsolute.absolute(${gist.maxUnavailable}) })`;
    case 'resize':
      return resizeProp(gist.resizes);
    case 'edit-template':
      return securityContextProps(gist.edits, written);
    default:
      return undefined;
  }
}

function resizeProp(resizes: readonly Resize[]): string | undefined {
  // cdk8s-plus has no devices of its own, so there they come from `GpuWorkload` or `UseGpus`.
  if (resizes.every(({ resource }) => isExtendedResource(resource))) return `gpus: ${resizes[0].quantity}`;
  if (!resizes.every(({ resource }) => RESOURCE_PROPS.has(resource))) return undefined;
  return [...groupBy(resizes, ({ holder }) => holder)]
    .map(([{ container }, ofContainer]) => `${resourcesProp(container, ofContainer)} for container ${container.name}`)
    .join(' and ');
}

/** The whole prop, since cdk8s-plus drops all of its defaults once any part of it is given. */
function resourcesProp({ resources }: Container, resizes: readonly Resize[]): string {
  const entries = [...RESOURCE_PROPS].flatMap(([resource, prop]) => {
    const values = SIDES.flatMap((side) => {
      const quantity =
        resizes.find((each) => each.side === side && each.resource === resource)?.quantity ??
        resources?.[side]?.[resource];
      return quantity === undefined
        ? []
        : [`${side.slice(0, -1)}: ${amountCall(resource, amountOf(resource, quantity))}`];
    });
    return values.length > 0 ? [`${prop}: { ${values.join(', ')} }`] : [];
  });
  return `resources: { ${entries.join(', ')} }`;
}

function amountCall(resource: string, amount: number): string {
  if (resource !== 'cpu') return sizeCall(amount);
  return amount % 1000 === 0 ? `Cpu.units(${amount / 1000})` : `Cpu.millis(${amount})`;
}
