import { decode } from '../../../kube/api-server/decoder';
import { checkPodResources } from '../../../kube/api-server/schema/pod-resources';
import { openStruct } from '../../../kube/api-server/shape';
import { Release } from '../../../kube/releases';
import { allContainers } from '../../../kube/resources';
import { PodSpec } from '../../../kube/types';
import { Addition, containerNamed } from '../addition';
import { defaultsClash } from '../limit-ranger';
import { refuse, Review } from '../plugin';

const POD_RESOURCES = openStruct({}, checkPodResources);

/** The API server validates a pod only once its webhooks are through with it. */
export function checkInjected(spec: PodSpec, additions: readonly Addition[], release: Release): Review {
  const injected = additions.flatMap(allContainers).map(({ name }) => containerNamed(name, spec)!);
  for (const container of injected) {
    const clash = defaultsClash(container);
    if (clash) return refuse(spec, undefined, `Container ${container.name} ${clash}.`, container);
  }
  const [error] = spec.resources && injected.length > 0 ? decode(POD_RESOURCES, spec, release).errors : [];
  if (!error) return { spec };
  const names = injected.map(({ name }) => name).join(', ');
  return refuse(
    spec,
    'resources',
    `With what is injected (${names}), the pod is invalid. ${error.field}: ${error.message}.`,
  );
}
