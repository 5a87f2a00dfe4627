import { claimsInSpec, claimsOf, ClaimUse } from '../input/claims';
import { Model } from '../input/model';
import { isDaemon, Revision, revisionLabels, RunningPod, Workload } from '../input/workload';
import { memo } from '../kube/collections';
import { PodSpec } from '../kube/types';
import { ClusterState } from '../scheduler/cluster-state';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo, PodTemplate } from '../scheduler/pod-info';
import { Claim } from '../scheduler/storage';

const NO_CLAIMS: readonly Claim[] = [];

/** One workload's pods in one simulation, made as its controller makes them. */
export class PodSet {
  /** By ordinal. Each is made when it is first asked for, so a huge replica count costs only as much as lands. */
  public readonly pods: PodInfo[] = [];
  /** Whether its pods have labels of their own that something looks at. */
  public readonly hasNamedPods: boolean;
  /** Whether its own terms treat a new revision's pods otherwise than the old one's. */
  public readonly tellsRevisionsApart: boolean;
  private readonly hasClaims: boolean;
  private readonly templates = new Map<string, PodTemplate>();
  private readonly adoptedTemplates = new Map<PodSpec, PodTemplate>();
  private first?: PodTemplate;
  private ephemeralClaims = 0;

  constructor(
    public readonly workload: Workload,
    /** Its place in the model's order, which breaks ties. */
    public readonly rank: number,
    private readonly cluster: ClusterState,
    model: Model,
    private readonly displaceable: boolean,
  ) {
    this.hasNamedPods = model.pods.tellsPodsApart(workload);
    this.tellsRevisionsApart = model.pods.tellsRevisionsApart(workload);
    this.hasClaims =
      (workload.spec.volumes ?? workload.part.claimTemplates) !== undefined && claimsOf(workload, 0).length > 0;
  }

  /** The template of its first pod, which stands for them all unless they are named. */
  public get template(): PodTemplate {
    return (this.first ??= this.templateOf(0, 'current'));
  }

  public get wanted(): number {
    return isDaemon(this.workload) ? this.pods.length : this.workload.replicas;
  }

  public get running(): PodInfo[] {
    return this.pods.filter((pod) => pod.running);
  }

  public get runningCount(): number {
    let count = 0;
    for (let at = 0; at < this.pods.length; at++) if (this.pods[at].running) count++;
    return count;
  }

  public get isShort(): boolean {
    const { wanted } = this;
    return this.pods.length < wanted || this.runningCount < wanted;
  }

  /** Whether each pod waits for the one before it. */
  public get startsInOrder(): boolean {
    return this.workload.part.startsInOrder ?? false;
  }

  /** Whether the next pod is bound to fare as the last one did. */
  public get hasLikePods(): boolean {
    const { part, running } = this.workload;
    return !this.hasNamedPods && !part.claimTemplates?.length && running.length === 0 && !isDaemon(this.workload);
  }

  /** The first pod that waits for a node. */
  public get pending(): PodInfo | undefined {
    for (let ordinal = 0; ordinal < this.wanted; ordinal++) {
      if (!this.podAt(ordinal).node) return this.podAt(ordinal);
    }
    return undefined;
  }

  public podAt(ordinal: number): PodInfo {
    while (this.pods.length <= ordinal) this.pods.push(this.newPod(this.pods.length, 'current'));
    return this.pods[ordinal];
  }

  /** A pod that is not one of `pods` yet. */
  public newPod(ordinal: number, revision: Revision, target?: NodeInfo): PodInfo {
    const claims = this.hasClaims ? this.claimsFor(claimsOf(this.workload, ordinal), true) : NO_CLAIMS;
    const isLikeFirst = !this.hasNamedPods && (revision === 'current' || !this.tellsRevisionsApart);
    return new PodInfo(isLikeFirst ? this.template : this.templateOf(ordinal, revision), ordinal, claims, target);
  }

  /** Adds a pod that a snapshot shows, on its node. */
  public adopt({ name, namespace, labels, spec, charges }: RunningPod, node: NodeInfo): void {
    const { id: owner, part } = this.workload;
    // Running pods may each have a template of their own.
    const siblings = part.siblings === 'own' ? part.selector : part.siblings;
    const template = memo(this.adoptedTemplates, spec, () =>
      this.cluster.compiler.compile({
        owner,
        namespace,
        labels,
        spec,
        siblings,
        charges,
        displaceable: this.displaceable,
      }),
    );
    const claims = spec.volumes ? this.claimsFor(claimsInSpec(spec, name), false) : NO_CLAIMS;
    const adopted = new PodInfo(template, this.pods.length, claims, isDaemon(this.workload) ? node : undefined);
    this.pods.push(adopted);
    this.cluster.devices?.adopt(adopted, name, node);
    this.cluster.bind(adopted, node);
  }

  /** Puts a successor, which has yet to land, in a pod's place. */
  public replace({ template, ordinal, claims }: PodInfo): void {
    const isAdopted = ordinal < this.workload.running.length;
    this.cluster.journal.set(
      this.pods,
      ordinal,
      isAdopted ? new PodInfo(template, ordinal, claims) : this.newPod(ordinal, 'current'),
    );
  }

  /** Revisions share a template unless the workload's own terms tell them apart. */
  public templateOf(ordinal: number, revision: Revision): PodTemplate {
    const { workload } = this;
    const ownLabels = this.hasNamedPods ? workload.part.podLabels!(ordinal) : undefined;
    const revised = revision === 'next' && this.tellsRevisionsApart;
    return memo(this.templates, `${ownLabels ? ordinal : ''}${revised ? '+' : ''}`, () =>
      this.cluster.compiler.compile({
        owner: workload.id,
        namespace: workload.namespace,
        labels:
          ownLabels || revised
            ? { ...workload.labels, ...(revised ? revisionLabels(workload, 'next') : {}), ...ownLabels }
            : workload.labels,
        spec: workload.spec,
        siblings: workload.part.siblings,
        charges: workload.charges,
        displaceable: this.displaceable,
      }),
    );
  }

  private claimsFor(uses: readonly ClaimUse[], isNewPod: boolean): Claim[] {
    const { storage } = this.cluster;
    return [
      ...new Set(
        uses.map(({ claimName, template, ephemeral }) =>
          storage.claim(
            `${this.workload.namespace}/${claimName}${ephemeral && isNewPod ? `-${this.ephemeralClaims++}` : ''}`,
            template,
          ),
        ),
      ),
    ];
  }
}
