import { ApiObject, Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { KINDS_BY_ROLE, readingOf } from '../../workloads/registry';
import { Cluster } from '../cluster';
import { FeatureFlags } from '../feature-flags';
import { kindsOfClusters } from '../placing/registered-kinds';
import { standsFor, Target, TargetRole, withRegisteredKind } from '../placing/target';
import { declare, Surroundings, Wish } from '../placing/wish';
import { factsOf } from '../pools/pool';
import { checkCount, checkList, refuse, show } from '../props';
import { objectsUnder } from '../rendering/render-pass';
import { Synthesis } from '../rendering/synthesis';

const DEFAULT_WEIGHT = 50;

/** What every intent takes. */
export interface IntentProps {
  /**
   * Constructs inside its scope that it leaves alone, with all that they hold.
   * @default - none
   */
  readonly exclude?: IConstruct[];

  /**
   * Whether an intent on a chart, or on any scope that holds several objects, also reaches the resources whose pods an
   * operator makes, such as a CloudNativePG Cluster or a Prometheus. One that is put on such a resource always does.
   * @default - the context value `FeatureFlags.INCLUDE_OPERATORS`. Without that they are skipped, with a warning
   */
  readonly includeOperators?: boolean;
}

/** What an intent takes that can be a requirement or a preference. */
export interface PreferenceProps extends IntentProps {
  /**
   * Make it a preference, which the scheduler may pass over: `preferredDuringSchedulingIgnoredDuringExecution`.
   * @default false
   */
  readonly soft?: boolean;

  /**
   * From 1 to 100: how much a soft intent counts against the workload's other preferences.
   * @default 50
   */
  readonly weight?: number;
}

/** Which objects an intent is for. */
export interface Reach {
  readonly roles: readonly TargetRole[];
  /** It reaches DaemonSets from a chart, as most intents do not. */
  readonly daemonsInCharts?: boolean;
  /** What it wants for each cluster in its scope. Only with this may a cluster be its scope. */
  readonly clusters?: readonly Wish[];
}

/**
 * A statement about where workloads belong. Its scope is its target: one workload, or all that are or will be inside a
 * chart.
 *
 * Intents merge with what is written and with each other, in any order. For each concern the nearest scope wins.
 */
export abstract class Intent extends Construct {
  private readonly excluded: readonly IConstruct[];
  private readonly includesOperators?: boolean;

  protected constructor(scope: Construct, id: string, props: IntentProps) {
    super(scope, id);
    this.excluded = checkList(this, 'exclude', props.exclude);
    for (const construct of this.excluded) {
      if (!construct?.node?.scopes.slice(0, -1).includes(scope)) {
        refuse(this, `exclude must hold constructs inside ${scope}, not ${show(construct)}`);
      }
    }
    const includes = props.includeOperators ?? this.node.tryGetContext(FeatureFlags.INCLUDE_OPERATORS);
    if (includes !== undefined && typeof includes !== 'boolean') {
      const name = props.includeOperators === undefined ? FeatureFlags.INCLUDE_OPERATORS : 'includeOperators';
      refuse(this, `${name} must be true or false, not ${show(includes)}`);
    }
    this.includesOperators = includes;
  }

  /**
   * Puts the intent into effect. Called last in a constructor, so that one which throws leaves nothing behind.
   * @internal
   */
  protected _declare(
    { roles, daemonsInCharts, clusters }: Reach,
    wishes: (target: Target, app: Surroundings) => readonly Wish[],
  ): void {
    const scope = this.node.scope!;
    if (factsOf(scope) || (Cluster.isCluster(scope) && !clusters)) {
      refuse(this, `its scope must be a workload, a chart${clusters ? ', a cluster' : ''} or the app`);
    }
    const objects = objectsUnder(scope);
    const sole = objects.find((object) => standsFor(scope, object));
    if (sole && !sole.kind?.endsWith('List')) this.checkRole(sole, roles);

    // DaemonSets belong on every node, so an intent on a whole chart passes them by.
    const holdsOnlyDaemons = (app: Surroundings): boolean =>
      !Chart.isChart(scope) &&
      scope.node.scopes.some(Chart.isChart) &&
      app
        .workloadsUnder(scope)
        .every(({ role, ofOperator }) => role === 'daemon' || (ofOperator && !this.includesOperators));
    const isExcluded = ({ node }: IConstruct): boolean =>
      this.excluded.some((construct) => node.scopes.includes(construct));
    declare(scope, {
      by: this,
      includesOperators: this.includesOperators,
      wishes,
      clusterWishes: (cluster) => (clusters && !isExcluded(cluster) ? clusters : []),
      reaches: ({ object, role }, direct, app) =>
        roles.includes(role) &&
        !isExcluded(object) &&
        (direct || role !== 'daemon' || daemonsInCharts || holdsOnlyDaemons(app)),
    });
    Synthesis.of(this).adopt(objects);
  }

  /**
   * Undefined for a requirement.
   * @internal
   */
  protected _weightOf({ soft, weight }: PreferenceProps): number | undefined {
    if (!soft && weight !== undefined) refuse(this, 'weight is for a preference. Set soft: true, or leave weight out');
    return soft ? checkCount(this, 'weight', weight ?? DEFAULT_WEIGHT, 1, 100) : undefined;
  }

  private checkRole(object: ApiObject, roles: readonly TargetRole[]): void {
    const { apiVersion, kind } = object;
    const roleWith = (metadata?: object): TargetRole =>
      readingOf(withRegisteredKind(object, { apiVersion, kind, metadata }), kindsOfClusters(object))?.adapter.role ??
      'other';
    // Metadata may hold a Lazy whose time has not come, so it is read only where the kind alone does not tell.
    if (roles.includes(roleWith())) return;
    const role = roleWith(object.metadata.toJson());
    if (roles.includes(role)) return;
    const allowed = roles
      .flatMap((allowedRole) => (allowedRole === 'other' ? [] : KINDS_BY_ROLE[allowedRole]))
      .join(', ');
    refuse(
      this,
      role === 'other'
        ? `a ${kind} holds no pods. Put the intent on a chart or on one of: ${allowed}. Register a custom resource first, with CustomWorkloadKind`
        : `this intent is not for a ${kind}. Put it on a chart or on one of: ${allowed}`,
    );
  }
}
