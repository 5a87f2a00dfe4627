import { Admission } from './admission';
import { Kueue, Ticket } from './admission/kueue';
import { Objection } from './admission/plugin';
import { Entry, Inventory, remarkOn } from './inventory';
import { asOwner, ownerId } from './lineage';
import { Remark, Remarks } from './remarks';
import { Schedulers } from './schedulers';
import { AdmissionStatus, revisionLabels, Workload } from './workload';
import { Decoded, decodeField, decodeTemplate } from '../kube/api-server';
import { Shape } from '../kube/api-server/shape';
import { own } from '../kube/labels';
import { FieldPath, formatField } from '../kube/objects';
import { Release } from '../kube/releases';
import { KubeObject, PodSpec, PodTemplateSpec } from '../kube/types';
import { MAX_REPLICAS } from '../limits';
import { KindAdapter, Part, Reader } from '../workloads/adapter';
import { podField } from '../workloads/field-map';
import { withLoneUnnamed } from '../workloads/parts';
import { isOperatorKind, registeredAdapter } from '../workloads/registry';
import { ScaleRange } from '../workloads/scale-ranges';

const NO_PODS: Workload['running'] = [];
const HOOK_ANNOTATIONS = ['helm.sh/hook', 'argocd.argoproj.io/hook'];

export interface WorkloadContext extends Release {
  readonly inventory: Inventory;
  readonly admission: Admission;
  readonly schedulers: Schedulers;
  readonly kueue: Kueue;
  readonly scaleRanges: ReadonlyMap<string, ScaleRange>;
  readonly remarks: Remarks;
}

/** Hands an adapter what it asks for, and keeps what it finds as remarks on the object. */
export class EntryReader implements Reader {
  /** Whether the API server would refuse the pods of some template that was read. */
  public foundInvalid = false;

  constructor(
    private readonly entry: Entry,
    private readonly context: WorkloadContext,
  ) {}

  public templateAt(path: FieldPath): PodTemplateSpec {
    return this.remarkedOn(decodeTemplate(this.entry.object, path, this.context));
  }

  public fieldAt(path: FieldPath, shape: Shape): unknown {
    return this.remarkedOn(decodeField(this.entry.object, path, shape, this.context));
  }

  public objectsOf<T extends KubeObject>(groupKind: string, scope?: 'cluster'): T[] {
    const { inventory } = this.context;
    const entries = scope
      ? inventory.accepted<T>(groupKind)
      : (inventory.byNamespace<T>(groupKind).get(this.entry.namespace) ?? []);
    if (entries.length === 0) return [];
    // One that its kind's own adapter does not read has not been made true to that adapter's shape.
    const registered = registeredAdapter(groupKind);
    return entries.filter(({ adapter }) => !registered || adapter === registered).map(({ object }) => object);
  }

  public refuse(path: FieldPath, message: string): void {
    const { index, rejected, podsRejected, snapshot } = this.entry;
    // What was dropped from a malformed object may be all that it seems to lack.
    if (rejected || podsRejected || snapshot) return;
    const podErrors = [{ field: formatField(path), message }];
    remarkOn({ object: {}, errors: [], podErrors, dropped: [] }, index, this.context, this.context.remarks);
    this.foundInvalid = true;
  }

  public assume(path: FieldPath, message: string): void {
    this.context.remarks.unverified.push({ index: this.entry.index, field: formatField(path), message });
  }

  private remarkedOn<T>(decoded: Decoded<T>): T {
    remarkOn(decoded, this.entry.index, this.context, this.context.remarks);
    this.foundInvalid ||= decoded.podErrors.length > 0;
    return decoded.object;
  }
}

/** Follows an object through its controller and the API server's admission, to the pods that the scheduler sees. */
export function readParts(entry: Entry, adapter: KindAdapter, context: WorkloadContext): Workload[] {
  const reader = new EntryReader(entry, context);
  const found = adapter.partsOf(context.kueue.resume(entry), reader).filter(({ isInherited }) => !isInherited);
  const parts = withLoneUnnamed(found);
  const isValid = !entry.rejected && !entry.podsRejected && !reader.foundInvalid;
  const tickets = context.kueue.review(entry, isValid ? parts : [], (part) => scaleOf(entry, part, context).replicas);
  return parts.map((part) => readPart(entry, part, isValid, tickets.get(part) ?? {}, context));
}

function scaleOf(entry: Entry, part: Part, { scaleRanges }: WorkloadContext) {
  const objectId = ownerId(asOwner(entry), entry.namespace);
  const id = part.name ? `${objectId}/${part.name}` : objectId;
  const { podsPerReplica } = part;
  const scaled = scaleRanges.get(podsPerReplica === undefined ? id : objectId);
  const range = scaled && { min: scaled.min * (podsPerReplica ?? 1), max: scaled.max * (podsPerReplica ?? 1) };
  const isHook = HOOK_ANNOTATIONS.some((key) => own(entry.object.metadata?.annotations, key) !== undefined);
  return { id, range, isHook, replicas: isHook ? 1 : (range?.min ?? part.replicas) };
}

function readPart(entry: Entry, part: Part, isValid: boolean, ticket: Ticket, context: WorkloadContext): Workload {
  const { index, object } = entry;
  const { namespace = entry.namespace } = part;
  const { id, range, isHook, replicas: asked } = scaleOf(entry, part, context);
  const name = part.name ? `${entry.name}-${part.name}` : entry.name;
  const written = part.template.spec ?? {};
  const most = range?.max ?? part.maxReplicas;
  const replicas = ticket.replicas ?? asked;
  const { status, spec, charges, additions, remedies } =
    isValid && isWithinLimit(replicas, entry, part, context.remarks)
      ? fateOf({ ...entry, namespace }, part, ticket, context)
      : stopped(entry.rejected ? 'rejected' : 'refused', written);

  return {
    id,
    kind: object.kind!,
    name,
    namespace,
    labels: { ...part.template.metadata?.labels, ...part.addedLabels, ...revisionLabels({ part, name }, 'current') },
    index,
    part,
    written,
    spec,
    charges,
    additions,
    remedies,
    queueLimit: ticket.limit,
    status,
    replicas,
    maxReplicas: most === undefined ? undefined : Math.min(Math.max(most, replicas), MAX_REPLICAS),
    transient: isHook || part.role === 'batch' || (replicas === 0 && part.role !== 'daemon'),
    foreign: false,
    running: NO_PODS,
  };
}

/** What admission makes of a part. */
type Fate = Pick<Workload, 'status' | 'spec' | 'charges' | 'additions' | 'remedies'>;

function stopped(status: AdmissionStatus, spec: PodSpec): Fate {
  return { status, spec, charges: [] };
}

function fateOf(
  { index, namespace, snapshot, groupKind, adapter, isDescribed }: Entry,
  part: Part,
  ticket: Ticket,
  { admission, schedulers, remarks }: WorkloadContext,
): Fate {
  const remark = ({ field, message }: Objection): Remark => ({
    index,
    partName: part.name,
    field: field && podField({ part }, field),
    message,
  });
  const written = part.template.spec ?? {};
  if (ticket.stop) return stopped(ticket.stop, written);
  const { spec, charges, additions, refusal, assumptions } = admission.admit({
    namespace,
    part,
    fromQueue: ticket.addition,
    hasPassedWebhooks: snapshot && part.role === 'pod',
    isSnapshot: snapshot,
    isCompletedUnseen: isDescribed || (isOperatorKind(groupKind) && !adapter!.keepsSecurityContext),
  });
  for (const assumption of assumptions) remarks.unverified.push(remark(assumption));
  if (refusal) {
    remarks.refused.push(remark(refusal));
    return { ...stopped(part.role === 'pod' ? 'rejected' : 'refused', written), remedies: refusal.remedies };
  }

  const elsewhere = decidedElsewhere(spec, schedulers);
  if (elsewhere) {
    remarks.unverified.push(
      remark({ field: elsewhere.field, message: `${elsewhere.message}, so its pods are not placed.` }),
    );
  }
  return {
    status: elsewhere ? 'unmodelled' : 'admitted',
    spec,
    charges: ticket.charge ? [...charges, ticket.charge] : charges,
    additions,
  };
}

function isWithinLimit(replicas: number, { index }: Entry, { name, fields }: Part, remarks: Remarks): boolean {
  if (replicas <= MAX_REPLICAS) return true;
  const message = `${replicas} replicas are past the limit of ${MAX_REPLICAS} that can be checked.`;
  remarks.invalid.push({ index, partName: name, field: fields.replicas && formatField(fields.replicas), message });
  return false;
}

function decidedElsewhere(spec: PodSpec, schedulers: Schedulers): Objection | undefined {
  if (spec.nodeName) return undefined;
  const unmodelled = schedulers.whyUnmodelled(spec);
  if (unmodelled) return unmodelled;
  if (spec.schedulingGates?.length) {
    return { field: 'schedulingGates', message: 'Whatever lifts its scheduling gates may change its constraints too' };
  }
  return undefined;
}
