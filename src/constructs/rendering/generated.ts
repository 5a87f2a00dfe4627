import { ApiObject, ApiObjectProps, JsonPatch } from 'cdk8s';
import { IConstruct } from 'constructs';
import { DEVICE_GROUP } from '../../kube/devices';
import { mark, markOf, sharedSymbol } from '../identity';
import { Target } from '../placing/target';
import { WantedClaimTemplate } from '../placing/write-gpu-claim';

/** Other copies of this library know the mark by this name. */
const GENERATED = sharedSymbol('generatedBudget');

/*
 * Whether a workload gets a budget or a claim template is known only once it is rendered, so they are made afresh at
 * each synth. Each is a child of its workload's object: its place in the output does not depend on where the intent
 * was made.
 */

export function isGenerated(construct: IConstruct): boolean {
  return markOf(construct, GENERATED) === true;
}

export function removeGenerated(object: ApiObject): void {
  for (const child of object.node.children) {
    if (isGenerated(child)) object.node.tryRemoveChild(child.node.id);
  }
}

/** Makes an object for a workload, in its namespace. */
export function generate(target: Target, role: string, name: string, props: ApiObjectProps): ApiObject {
  const { object, manifest, listed, part } = target;
  const namespace = manifest.metadata?.namespace;
  const id = [role, ...(listed ? [manifest.kind, namespace, manifest.metadata?.name] : []), part?.name];
  const generated = new ApiObject(object, id.filter(Boolean).join('-'), { ...props, metadata: { name, namespace } });
  if (namespace === undefined && object.chart.namespace !== undefined) {
    generated.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
  }
  mark(generated, GENERATED);
  return generated;
}

export function addClaimTemplate({ target, name, spec }: WantedClaimTemplate): ApiObject {
  const props = { apiVersion: `${DEVICE_GROUP}/v1`, kind: 'ResourceClaimTemplate', spec: { spec } };
  return generate(target, 'GpuClaim', name, props);
}
