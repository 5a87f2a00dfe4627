/** For each thing that a workload refers to: the condition on which it is there once placeholders are filled in. */

import { Analysis, Outcome } from '../../../analysis/analysis';
import { NodeKind } from '../../../analysis/eligibility';
import { claimsOf } from '../../../input/claims';
import { Entry } from '../../../input/inventory';
import {
  allOf,
  anyOf,
  anyOther,
  Condition,
  mayChange,
  mayEqual,
  mayExist,
  mayName,
  maySelect,
  NAMESPACE,
  spellingIn,
} from '../../../input/placeholders/conditions';
import { hasPlaceholder, Placeholder } from '../../../input/placeholders/find';
import { isBarePod, isDaemon, Workload } from '../../../input/workload';
import { unlessEmpty } from '../../../kube/collections';
import { ClusterQueue, flavorNamesOf, LocalQueue } from '../../../kube/kueue';
import { HOSTNAME_LABEL, own } from '../../../kube/labels';
import { valueAt } from '../../../kube/objects';
import { NAMESPACE_NAME_LABEL, PodQuery, queryOf } from '../../../kube/pod-query';
import { requiredAffinity } from '../../../kube/pod-terms';
import { requiredNodeAffinity, requirementsOf } from '../../../kube/selectors';
import { classNameOf, provisions } from '../../../kube/storage';
import { Autoscaler, KubeObject, PersistentVolume, PersistentVolumeClaim } from '../../../kube/types';
import { NodeInfo } from '../../../scheduler/node-info';
import { hasRoom } from '../../../scheduler/resource-vector';
import { Claim } from '../../../scheduler/storage';
import { queueLabelOf } from '../../../workloads/queueing';
import { Observation } from '../../rule';

/** An error, and what it is about. */
export interface Case {
  readonly observation: Observation;
  readonly workload: Workload;
  readonly entry: Entry;
  readonly outcome: Outcome;
  readonly analysis: Analysis;
}

/** The kind that is referred to, how the path of the field that names it ends, and that field's value. */
type Reference = readonly [kind: string, field: string, name: string | undefined];

function entriesOf<T extends KubeObject>({ analysis }: Case, ...kinds: string[]): Entry<T>[] {
  return analysis.model.inventory.entries.filter(({ object }) => kinds.includes(object.kind!)) as Entry<T>[];
}

/** That a reference in `user` leads to an object which suits. */
export function mayFind<T extends KubeObject>(
  found: Case,
  user: Entry,
  [kind, field, name]: Reference,
  suits: (target: Entry<T>) => Condition = () => [],
): Condition {
  const written = spellingIn(user, new RegExp(`${field}$`))(name);
  if (!written) return undefined;
  return anyOf(
    entriesOf<T>(found, kind).map((target) => {
      const named = allOf([mayName(user, written, target), mayExist(target)]);
      return named && allOf([named, suits(target)]);
    }),
  );
}

/** That an autoscaler holds the workload at a number of replicas which suits. */
export function mayScale(found: Case, suits: (replicas: number) => boolean): Condition {
  const { entry } = found;
  const ways = entriesOf<Autoscaler>(found, 'HorizontalPodAutoscaler', 'ScaledObject').map((scaler) => {
    const {
      scaleTargetRef: { kind = entry.object.kind, name } = {},
      minReplicas,
      minReplicaCount,
    } = scaler.object.spec ?? {};
    if (kind !== entry.object.kind) return undefined;
    // An unknown minimum is taken as the least, so only one that is too low may yet suit.
    const raised = suits(Number.MAX_SAFE_INTEGER) ? mayChange(scaler, /minReplica/) : undefined;
    return allOf([
      mayName(scaler, spellingIn(scaler, /scaleTargetRef\.name$/)(name), entry),
      mayExist(scaler),
      suits(minReplicas ?? minReplicaCount ?? 1) ? [] : (raised ?? mayChange(scaler, /paused/)),
    ]);
  });
  return anyOther(ways);
}

export function queueMayOpen(found: Case): Condition {
  const { entry } = found;
  const isActive = (queue: Entry<ClusterQueue>) =>
    allOf([
      ...flavorNamesOf(queue.object).map((name) => mayFind(found, queue, ['ResourceFlavor', 'flavors.*name', name])),
      mayChange(queue, /namespaceSelector/) ?? [],
    ]);
  const name = queueLabelOf(entry.object, entry.groupKind) ?? 'default';
  return mayFind<LocalQueue>(found, entry, ['LocalQueue', 'queue-name', name], (local) =>
    mayFind(found, local, ['ClusterQueue', 'clusterQueue', local.object.spec?.clusterQueue], isActive),
  );
}

/** For the claims of its first Pending pod, on volumes and on devices. */
export function claimsMayBind(found: Case): Condition {
  const { workload, entry, outcome, analysis } = found;
  const { storage } = analysis.simulation.cluster;
  const isStuck = (claim: Claim) =>
    claim.obstacle || !(claim.volume || provisions(claim.storageClass) || storage.volumesFor(claim).length > 0);
  const volumes = claimsOf(workload, outcome.nodes.length).map(({ claimName, template }) => {
    const claim = storage.claim(`${workload.namespace}/${claimName}`, template);
    if (!isStuck(claim)) return [];
    const declared = entriesOf<PersistentVolumeClaim>(found, 'PersistentVolumeClaim').find(
      ({ object }) => object.spec === claim.spec,
    );
    return declared || template
      ? volumeMayExist(found, claim, declared ?? entry)
      : mayFind(found, entry, ['PersistentVolumeClaim', 'claimName', claimName]);
  });
  const devices = (analysis.model.partial ? [] : (workload.spec.resourceClaims ?? [])).map(
    ({ resourceClaimName: name, resourceClaimTemplateName: template }) =>
      mayFind(
        found,
        entry,
        name ? ['ResourceClaim', 'ClaimName', name] : ['ResourceClaimTemplate', 'TemplateName', template],
      ),
  );
  return allOf([...volumes, ...devices]);
}

function volumeMayExist(found: Case, { spec, storageClass }: Claim, holder: Entry): Condition {
  const named = mayFind(found, holder, ['PersistentVolume', 'volumeName', spec.volumeName]);
  if (spec.volumeName) return named;
  const className = classNameOf(spec, found.analysis.model.storage.classes) ?? '';
  const ofClass = entriesOf<PersistentVolume>(found, 'PersistentVolume').map((volume) =>
    allOf([
      mayEqual(className, spellingIn(volume, /storageClassName$/)(volume.object.spec?.storageClassName)),
      mayExist(volume),
    ]),
  );
  const provisioned = storageClass
    ? undefined
    : mayFind(found, holder, ['StorageClass', 'storageClassName', className]);
  return anyOther([named, provisioned, ...ofClass]);
}

/** That each term of its required pod affinity selects a pod. */
export function mayTarget({ workload, entry, analysis: { model } }: Case): Condition {
  const asked = spellingIn(entry, /^metadata\.namespace$|\.podAffinity\./);
  const mayMatch = ({ requirements, namespaces, namespaceSelector }: PodQuery, other: Workload): Condition => {
    const holder = model.inventory.at(other.index);
    if (!holder || !requirements) return undefined;
    const home = spellingIn(holder, NAMESPACE);
    const homeLabels = { ...model.namespaces.get(other.namespace), [NAMESPACE_NAME_LABEL]: other.namespace };
    return allOf([
      mayExist(holder),
      maySelect(
        requirements,
        asked,
        other.labels,
        spellingIn(holder, isBarePod(other) ? /^metadata\.labels\./ : /^spec\..*labels\./i),
      ),
      anyOf([
        ...namespaces.map((each) => mayEqual(asked(each), home(other.namespace))),
        namespaceSelector && maySelect(requirementsOf(namespaceSelector), asked, homeLabels, home),
      ]),
    ]);
  };
  const unmet = requiredAffinity(workload.spec)
    .map((term) => queryOf(term, workload))
    .filter((query) => model.pods.selectedBy(query).every(({ status }) => status === 'rejected'));
  return allOf(unmet.map((query) => anyOf(model.workloads.map((other) => mayMatch(query, other)))));
}

/** That a node which is large enough gets the labels that the pod selects. */
export function nodeMayMatch(found: Case): Condition {
  const {
    workload: { spec },
    outcome: { set, shortage },
    analysis,
  } = found;
  const { demands } = set!.template;
  const terms = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}]).filter(
    ({ matchFields }) => !matchFields?.length,
  );
  const selectors = terms.map(({ matchExpressions }) =>
    requirementsOf({ matchLabels: spec.nodeSelector, matchExpressions }),
  );
  const sources = entriesOf(found, 'Node', 'NodePool').filter(({ placeholders }) => placeholders.length > 0);
  const lacksOnlyLabels = ({ group, members, sizes }: NodeKind) =>
    shortage!.diagnosis.pools.some(({ pool, filters }) => pool === group.name && filters.includes('NodeAffinity')) &&
    sizes.some((size) => hasRoom(size, demands)) &&
    (members.length > 0 || demands.every(({ resource, amount }) => amount <= group.headroom(resource)));
  const ways = analysis.eligibility
    .all(set!)
    .filter(lacksOnlyLabels)
    .flatMap(({ group, node, members }) =>
      [node, ...members].flatMap(({ name, labels }) =>
        sources
          .filter((source) => source.name === (source.groupKind === 'Node' ? name : group.name))
          .flatMap((source) =>
            selectors.map((each) => maySelect(each, String, labels, spellingIn(source, /\.labels\./))),
          ),
      ),
    );
  return anyOther(ways);
}

/** That a daemon's selector, which its stand-in widens, keeps a node where it lands and none where it does not. */
export function daemonMayAvoid({ workload, entry, outcome: { set } }: Case): Condition {
  if (!isDaemon(workload)) return undefined;
  const missed = set!.pods.flatMap(({ node, target }) => (node ? [] : (target ?? [])));
  const tellsApart = ({ path }: Placeholder) => {
    const item = path.slice(0, path.indexOf('matchExpressions') + 2).map(String);
    const [written, operator] = ['key', 'operator'].map((field) => valueAt(entry.raw, [...item, field]));
    const key = path.at(-2) === 'nodeSelector' ? path.at(-1) : written;
    // A key that is not known may be any, and the hostname tells all nodes apart.
    const label = typeof key === 'string' && !hasPlaceholder(key) ? key : HOSTNAME_LABEL;
    const valueOn = ({ labels }: NodeInfo) => own(labels, label);
    const avoided = new Set([...missed.map(valueOn), ...(operator === 'NotIn' ? [] : [undefined])]);
    return set!.running.some(({ node }) => !avoided.has(valueOn(node!)));
  };
  const selecting = entry.placeholders.filter(({ path }) =>
    /\.(nodeSelector|affinity$|nodeAffinity($|\.required))/.test(path.join('.')),
  );
  return unlessEmpty(selecting.filter(tellsApart).map(({ text }) => text));
}
