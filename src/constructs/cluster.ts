import { Chart } from 'cdk8s';
import { Construct, IConstruct } from 'constructs';
import { clustersOf, registerCluster } from './cluster-charts';
import { ClusterFiles, readClusterFiles } from './cluster-files';
import { CheckMode, ClusterProps, Platform, ReportOptions } from './cluster-props';
import { ClusterValidation } from './cluster-validation';
import { isStillInside, mark, markOf, sharedSymbol } from './identity';
import { checkInjections } from './injection';
import { annotateCluster, clusterSeverities } from './placing/annotate-cluster';
import { namedPoolsIn } from './placing/named-pools';
import { kindsOfClusters } from './placing/registered-kinds';
import { itemsOf } from './placing/target';
import type { NodePool } from './pools/node-pool';
import { INodePool, poolFromDescription } from './pools/pool';
import { blame, checkKnown, checkList, checkName, checkText, refuse, refuseUnknown, show } from './props';
import { Rendering } from './rendering/render-pass';
import { Synthesis } from './rendering/synthesis';
import { checkForFiles, reportFileAt } from './report-files';
import { checkSchedulerProfiles } from './scheduler-profile';
import { checkSystemPods } from './system-pod';
import { Baseline } from '../api/baseline';
import { IPlacementRule } from '../api/custom-rule';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
import { PLATFORMS } from '../catalog';
import { replaceBaseline } from '../engine/baseline';
import { checkCustomRules } from '../engine/custom-rules';
import { runCheck } from '../engine/run';
import { readBaseline, readOldBaseline } from '../input/baseline-file';
import { readWholeCluster, toClusterFile } from '../input/cluster';
import { ClusterDescription } from '../input/cluster/description';
import { writeClusterFile } from '../input/cluster/file/write';
import { ModelOptions, readModel } from '../input/model';
import { withDaemonOverhead } from '../input/platform/daemon-overhead';
import { featureGatesProblem } from '../kube/feature-gates';
import { dnsLabelProblem } from '../kube/names';
import { parseVersion } from '../kube/version';
import { constructPhrasing } from '../report/construct-fixes';
import { describedKinds } from '../workloads/described-kind';

const CLUSTER = sharedSymbol('Cluster');

/**
 * The nodes that an app is deployed to. At synth it checks that every workload can land on them, and changes no
 * manifest.
 *
 * @example
 * const prod = new Cluster(app, 'prod', { zones: ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'] });
 * new NodePool(prod, 'general', { machine, minNodes: 3, maxNodes: 9 });
 */
export class Cluster extends Construct {
  /** Whether this is a `Cluster`, of this copy of the library or another. */
  public static isCluster(x: any): x is Cluster {
    return markOf(x, CLUSTER) === true;
  }

  /** The cluster that a construct is, or is inside. */
  public static of(construct: IConstruct): Cluster {
    return (
      construct.node.scopes.reverse().find(Cluster.isCluster) ??
      refuse(construct, 'is not inside a Cluster. Give it a Cluster as its scope')
    );
  }

  /** Its zones. */
  public readonly zones: string[];

  /** The platform that runs it, if one was given. */
  public readonly platform?: Platform;

  /** What synth does with the findings. */
  public readonly mode: CheckMode;

  /** The namespace that objects which name none are applied to. */
  public readonly defaultNamespace: string;

  /** @internal */
  public readonly _charts = new Set<IConstruct>();

  private readonly props: ClusterProps;
  private readonly injections: ClusterDescription['injections'];
  private readonly systemPods: ClusterDescription['systemPods'];
  private readonly schedulerProfiles: ClusterDescription['schedulerProfiles'];
  private readonly files: ClusterFiles;
  private readonly addedPools: NodePool[] = [];
  private readonly poolsInFiles: INodePool[];
  private readonly rules: IPlacementRule[] = [];

  public constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, id);
    this.props = props;
    this.mode = checkKnown(this, 'mode', props.mode ?? CheckMode.FAIL, Object.values(CheckMode));
    this.platform = props.platform && checkKnown(this, 'platform', props.platform, Object.values(Platform));
    this.defaultNamespace = checkText(this, 'defaultNamespace', props.defaultNamespace ?? 'default', dnsLabelProblem);
    const version = props.kubernetesVersion;
    if (version !== undefined) {
      blame(this, () => parseVersion(checkText(this, 'kubernetesVersion', version, () => undefined)));
    }
    const gatesProblem = featureGatesProblem(props.featureGates);
    if (gatesProblem) refuse(this, gatesProblem);
    checkList(this, 'admissionPlugins', props.admissionPlugins).forEach((plugin) =>
      checkName(this, 'admission plugin', plugin),
    );
    this.injections = checkInjections(this, props.injections);
    this.systemPods = checkSystemPods(this, props.systemPods);
    this.schedulerProfiles = checkSchedulerProfiles(this, props.schedulerProfiles);
    const zones = checkList(this, 'zones', props.zones).map((zone) => checkName(this, 'zone', zone));
    this.files = readClusterFiles(this, checkList(this, 'files', props.files), zones);
    this.zones = [...this.files.description.zones];
    const kinds = [
      ...(this.files.description.workloadKinds ?? []),
      ...checkList(this, 'workloadKinds', props.workloadKinds),
    ];
    for (const [kind, adapter] of blame(this, () => describedKinds(kinds))) kindsOfClusters(this).set(kind, adapter);
    this.poolsInFiles = this.files.description.pools.map(poolFromDescription);
    checkList(this, 'charts', props.charts).forEach((chart) => this.addChart(chart));
    checkList(this, 'rules', props.rules).forEach((rule) => this.addRule(rule));
    if (props.baseline !== undefined) checkText(this, 'baseline', props.baseline, () => undefined);
    const reportFiles = checkList(this, 'reportFiles', props.reportFiles).map((path) => reportFileAt(this, path));

    mark(this, CLUSTER);
    registerCluster(this);
    if (this.mode !== CheckMode.OFF) Synthesis.of(this);
    this.node.addValidation(new ClusterValidation(this, this.mode, reportFiles, props.baseline !== undefined));
  }

  /** Its pools so far: those declared in it, then those in its files. */
  public get pools(): INodePool[] {
    const declared = this.declaredPools;
    return [...declared, ...this.poolsInFiles.filter(({ name }) => !declared.some((pool) => pool.name === name))];
  }

  /** The pool of this name, declared or read from a file. */
  public pool(name: string): INodePool {
    const { pools } = this;
    return (
      pools.find((pool) => pool.name === name) ??
      refuseUnknown(
        this,
        'pool',
        name,
        pools.map((pool) => pool.name),
      )
    );
  }

  /**
   * Says that a chart is deployed to this cluster, which then checks only such charts. One chart may be added to
   * several clusters.
   */
  public addChart(chart: Chart): void {
    if (!Chart.isChart(chart)) refuse(this, `${show(chart)} is not a Chart`);
    if (chart.node.root !== this.node.root) refuse(this, `chart ${chart} is in another App`);
    this._charts.add(chart);
  }

  /** Adds a rule of one's own, which is given each workload that this cluster checks. */
  public addRule(rule: IPlacementRule): void {
    blame(this, () => checkCustomRules([...this.rules, rule]));
    this.rules.push(rule);
  }

  /** Checks the app as it is now, and returns what synth would find. It neither throws on a finding nor prints one. */
  public report(options: ReportOptions = {}): PlacementReport {
    return this._check(Synthesis.of(this).preview(), options);
  }

  /**
   * Writes the same report to a file, and returns it. The end of the name gives the format: `.html`, `.sarif` or
   * `.json`. The file is replaced whole or not at all.
   */
  public writeReport(path: string, options: ReportOptions = {}): PlacementReport {
    const files = [reportFileAt(this, path)];
    const { report, write } = checkForFiles(this, Synthesis.of(this).preview(), files, options);
    blame(this, write);
    return report;
  }

  /**
   * Writes the errors and warnings of the app, as it is now, to a baseline file. The file is replaced whole or not at
   * all, and only if it is a baseline.
   */
  public exportBaseline(path: string): void {
    const old = blame(this, () => readOldBaseline(path));
    const report = this.checkAgainst(old, Synthesis.of(this).preview());
    blame(this, () => replaceBaseline(path, report));
  }

  /**
   * Writes it, as it is now, to a cluster file for the CLI, the plugin or another app: its pools, its injections, and
   * the room that the DaemonSets in its charts and files take. The file is replaced whole or not at all.
   */
  public exportFile(path: string): void {
    const { objects, options } = this.inputOf(Synthesis.of(this).finished());
    blame(this, () =>
      writeClusterFile(path, withDaemonOverhead(this._description, readModel(objects, options).workloads)),
    );
  }

  /**
   * All of it, with what its files hold.
   * @internal
   */
  public get _description(): ClusterDescription {
    return readWholeCluster([this.ownFile(), ...this.files.objects]).cluster;
  }

  /** @internal */
  public _addPool(pool: NodePool): void {
    const twin = this.declaredPools.find(({ name }) => name === pool.name);
    if (twin) refuse(pool, `${twin} is already named ${show(pool.name)}. Give one of them another name`);
    const inFile = this.files.description.pools.find(({ name }) => name === pool.name)?.source;
    if (inFile) {
      refuse(
        pool,
        `${this.files.origins[inFile.index].file} already has a pool named ${show(pool.name)}. Use cluster.pool(name), or another name`,
      );
    }
    for (const name of pool._facts.description.nodeNames ?? []) {
      const holder = this.declaredPools.find(({ _facts }) => _facts.description.nodeNames?.includes(name));
      if (holder) refuse(pool, `node ${name} is already in ${holder}`);
    }
    this.addedPools.push(pool);
  }

  private get declaredPools(): NodePool[] {
    return this.addedPools.filter((pool) => isStillInside(this, pool));
  }

  /** @internal */
  public _check(renderings: readonly Rendering[], options?: ReportOptions, run = runCheck): PlacementReport {
    const { baseline: path } = this.props;
    // It is read this late so that the app can write it first.
    const baseline = path === undefined ? undefined : blame(this, () => readBaseline(path));
    return this.checkAgainst(baseline, renderings, options, run);
  }

  private checkAgainst(
    baseline: Baseline | undefined,
    renderings: readonly Rendering[],
    { scenario, explain }: ReportOptions = {},
    run = runCheck,
  ): PlacementReport {
    const { objects, options } = this.inputOf(renderings);
    const poolPaths = new Map(this.declaredPools.map(({ name, node }) => [name, node.path]));
    return blame(this, () =>
      run(
        objects,
        { ...options, scenario, explain, baseline, rules: this.rules },
        {
          phrase: constructPhrasing(poolPaths),
        },
      ),
    );
  }

  /** What the engine is given: its description, its files, and the objects of the charts that are deployed to it. */
  private inputOf(renderings: readonly Rendering[]): { objects: unknown[]; options: CheckOptions & ModelOptions } {
    const charts = new Set(
      [...new Set(renderings.map(({ object }) => object.chart))].filter((chart) => clustersOf(chart).includes(this)),
    );
    const withSeverities = clusterSeverities(this);
    const own = renderings
      .filter(({ object }) => charts.has(object.chart))
      .flatMap(({ object, manifest, path, skips, grants }) =>
        itemsOf(manifest).map((item, place) => ({
          item: withSeverities(item, object, grants[place] ?? []),
          origin: { constructPath: path },
          skip: skips.get(place),
          chart: object.chart,
          granted: grants[place] ?? [],
        })),
      );
    const poolsElsewhere = new Map(
      Array.from(charts, (chart) => [chart, clustersOf(chart).flatMap((other) => (other === this ? [] : other.pools))]),
    );
    // With a name, it would pass for a second definition of a cluster file that has the same.
    const metadata = { generateName: this.node.id };
    const described = annotateCluster(this, [{ ...this.ownFile(), metadata }, ...this.files.objects]);
    const options = {
      origins: [{ constructPath: this.node.path }, ...this.files.origins, ...own.map(({ origin }) => origin)],
      partial: this.props.partial ?? true,
      kubernetesVersion: this.props.kubernetesVersion,
      defaultNamespace: this.defaultNamespace,
      skippedIntents: own.flatMap(({ skip }, at) => (skip ? [{ index: described.length + at, message: skip }] : [])),
      namedPools: own.flatMap(({ granted, chart }, at) =>
        namedPoolsIn(granted, described.length + at, poolsElsewhere.get(chart)!),
      ),
    };
    return { objects: [...described, ...own.map(({ item }) => item)], options };
  }

  /** What is declared in code, in the form in which the CLI would read it. */
  private ownFile(): object {
    const preset = this.platform && PLATFORMS[this.platform];
    return toClusterFile({
      name: this.node.id,
      zones: this.props.zones ?? [],
      kubernetesVersion: this.props.kubernetesVersion,
      featureGates: this.props.featureGates,
      platform: preset?.cloud && this.platform,
      platformPods: this.props.platformPods,
      systemPods: this.systemPods,
      admissionPlugins: [...new Set([...(preset?.admissionPlugins ?? []), ...(this.props.admissionPlugins ?? [])])],
      toleratesSelectedArm: preset?.toleratesSelectedArm,
      schedulerProfiles: this.schedulerProfiles,
      injections: this.injections,
      workloadKinds: this.props.workloadKinds,
      pools: this.declaredPools.map((pool) => pool._facts.description),
    });
  }
}
