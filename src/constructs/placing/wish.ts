import { IConstruct } from 'constructs';
import { Target, TargetRole } from './target';
import { Labels, NodeSelectorTerm, PodAffinityTerm, Toleration, TopologySpreadConstraint } from '../../kube/types';
import { GpuClaim } from '../gpus';
import { isAttached, markOf, markOnce, sharedSymbol } from '../identity';
import { INodePool } from '../pools/pool';

const DECLARATIONS = sharedSymbol('intents');

/** The concern of every intent that decides which pools a workload runs on. */
export const POOL_CONCERN = 'pool';

/**
 * What an intent wants for one workload, as data. Of wishes with one concern, only those from the nearest scope are
 * granted.
 */
export interface Wish {
  readonly concern: string;
  /** Makes `pools`, `avoidedPool`, `nodes` or `neighbours` a preference. */
  readonly weight?: number;
  readonly pools?: readonly INodePool[];
  /** Pools to tolerate without selecting them. */
  readonly everyPool?: readonly INodePool[];
  readonly avoidedPool?: INodePool;
  readonly nodeSelector?: Labels;
  /** Any of these. */
  readonly nodes?: readonly NodeSelectorTerm[];
  readonly toleration?: Toleration;
  readonly spread?: TopologySpreadConstraint;
  readonly neighbours?: { readonly side: 'podAffinity' | 'podAntiAffinity'; readonly term: PodAffinityTerm };
  readonly priorityClassName?: string;
  readonly gpus?: {
    readonly resource: string;
    readonly count: number;
    readonly container?: string;
    /** Set if they are claimed, and not asked for as the resource. */
    readonly claim?: GpuClaim;
  };
  /** An update has to stop an old pod before it starts a new one. */
  readonly noSurge?: boolean;
  readonly annotation?: { readonly key: string; readonly value: string };
  readonly budget?: boolean;
}

export interface StatedWish extends Wish {
  readonly by: IConstruct;
  /** The depth of the intent's scope, or `DIRECT`. */
  readonly nearness: number;
}

/** The nearness of an intent that was put on the workload itself, and of what the workload's author wrote there. */
export const DIRECT = Infinity;

export type With<Field extends keyof Wish> = StatedWish & Required<Pick<Wish, Field>>;

export function having<Field extends keyof Wish>(field: Field, wishes: readonly StatedWish[]): With<Field>[] {
  return wishes.filter((wish): wish is With<Field> => wish[field] !== undefined);
}

export function nearestOf<T extends StatedWish>(wishes: readonly T[]): T[] {
  const nearness = Math.max(...wishes.map((wish) => wish.nearness));
  return wishes.filter((wish) => wish.nearness === nearness);
}

/** The rest of the app, as an intent may read it. */
export interface Surroundings {
  workloadsUnder(scope: IConstruct): readonly Target[];
}

/** An intent as it is kept on its scope. Intents from another copy of this library take the same form. */
export interface Declaration {
  readonly by: IConstruct;
  /** Whether it reaches operators' resources that it was not put on. Undefined if its author has not said. */
  readonly includesOperators?: boolean;
  reaches(target: Target, direct: boolean, app: Surroundings): boolean;
  wishes(target: Target, app: Surroundings): readonly Wish[];
  /** For a cluster in its scope. Only annotations count. */
  clusterWishes(cluster: IConstruct): readonly Wish[];
}

export function declare(scope: IConstruct, declaration: Declaration): void {
  markOnce<Declaration[]>(scope, DECLARATIONS, () => []).push(declaration);
}

export function declarationsOn(scope: IConstruct): Declaration[] {
  return markOf<Declaration[]>(scope, DECLARATIONS)?.filter(({ by }) => isAttached(by)) ?? [];
}

export const REPLICATED: readonly TargetRole[] = ['replicated'];
export const NO_DAEMONS: readonly TargetRole[] = ['replicated', 'batch', 'pod'];
export const WORKLOADS: readonly TargetRole[] = [...NO_DAEMONS, 'daemon'];
