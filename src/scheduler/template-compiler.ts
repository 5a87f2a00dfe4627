import type { DeviceLedger } from './devices/ledger';
import { passesStaticFilters } from './filters';
import { ClassTest } from './node-classes';
import { NodeInfo } from './node-info';
import { AffinityRule, PodSource, PodTemplate, SchedulingRules, SpreadRule } from './pod-info';
import { PodSelections } from './pod-selections';
import { PodSizes } from './pod-size';
import { ResourceNames } from './resource-vector';
import { SpreadScope, Topology } from './topology';
import { memo } from '../kube/collections';
import { hostPortsOf } from '../kube/host-ports';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kube/labels';
import { NamespaceLabels, queryOf } from '../kube/pod-query';
import { preferredTerms, requiredAffinity, requiredAntiAffinity } from '../kube/pod-terms';
import { SINCE } from '../kube/releases';
import { meetsAll, nodeSelectorMatches, podSelectsNode, requiredNodeAffinity, requirementsOf } from '../kube/selectors';
import { blockingTaint } from '../kube/taints';
import { PodAffinityTerm, PodSpec, TopologySpreadConstraint } from '../kube/types';

/** The weight with which a running pod's required affinity draws the pods that it selects. */
const HARD_AFFINITY_WEIGHT = 1;

/** The scheduler's built-in soft spread, for a controller's pods that have no constraints. */
const DEFAULT_SPREAD = [
  { topologyKey: HOSTNAME_LABEL, maxSkew: 3 },
  { topologyKey: ZONE_LABEL, maxSkew: 5 },
];

/** Turns pod specs into templates that share their tests and counters wherever they ask the same thing. */
export class TemplateCompiler {
  public readonly topologies = new Map<string, Topology>();
  public readonly scopes: SpreadScope[] = [];
  public readonly groups: PodSelections;
  public templateCount = 0;
  private readonly sizes: PodSizes;
  private readonly nodeTests = new Map<string, ClassTest>();
  private readonly scopesByTest = new Map<ClassTest, Map<string, SpreadScope>>();

  constructor(
    private readonly minor: number,
    resources: ResourceNames,
    private readonly nodes: readonly NodeInfo[],
    namespaces: NamespaceLabels,
    private readonly devices?: DeviceLedger,
  ) {
    this.groups = new PodSelections(namespaces);
    this.sizes = new PodSizes(resources);
  }

  public topology(key: string): Topology {
    return memo(this.topologies, key, () => new Topology(key, this.topologies.size));
  }

  public compile(source: PodSource): PodTemplate {
    const { owner, namespace, labels, spec, siblings, charges, displaceable } = source;
    const { demands, cpu, memory, scoredCpu, scoredMemory, incomingCpu, incomingMemory } = this.sizes.of(spec);
    const devices = this.devices?.demandsOf(source);
    const template: PodTemplate = {
      owner,
      namespace,
      labels,
      spec,
      siblings,
      charges,
      displaceable,
      id: this.templateCount++,
      priority: spec.priority ?? 0,
      demands: devices ? [...demands, ...devices.counted] : demands,
      devices,
      cpu,
      memory,
      scoredCpu,
      scoredMemory,
      incomingCpu,
      incomingMemory,
      hostPorts: hostPortsOf(spec, this.minor >= SINCE.countsSidecarPorts),
      groups: [],
      influences: spec.affinity ? this.influencesOf(source) : [],
      pods: [],
      bound: 0,
      rules: undefined,
      defaultSpread: undefined,
      awaited: undefined,
      fit: undefined,
    };
    this.groups.register(template);
    return template;
  }

  public rulesOf(template: PodTemplate): SchedulingRules {
    return (template.rules ??= this.compileRules(template));
  }

  /** For a pod with no constraints. It is compiled by itself, since its counts slow down pods that are never scored. */
  public defaultSpreadOf(template: PodTemplate): readonly SpreadRule[] {
    return (template.defaultSpread ??= this.defaultSpread(template, this.rulesOf(template).nodeTest));
  }

  public nodeTestOf(spec: PodSpec): ClassTest {
    const { nodeName, nodeSelector, tolerations, profile } = spec;
    const key = JSON.stringify([nodeName, nodeSelector, tolerations, profile?.schedulerName]);
    const withoutAffinity = memo(
      this.nodeTests,
      key,
      () => new ClassTest((node) => passesStaticFilters({ nodeName, nodeSelector, tolerations, profile }, node)),
    );
    const affinity = requiredNodeAffinity(spec);
    if (!affinity) return withoutAffinity;
    return memo(
      this.nodeTests,
      key + JSON.stringify(affinity),
      () => new ClassTest((node) => nodeSelectorMatches(affinity, node), withoutAffinity),
    );
  }

  private influencesOf(source: PodSource): PodTemplate['influences'] {
    const groupOf = (term: PodAffinityTerm) => this.groups.group([queryOf(term, source)]);
    const attractions = [
      ...requiredAffinity(source.spec).map((term) => ({ term, weight: HARD_AFFINITY_WEIGHT })),
      ...preferredTerms(source.spec),
    ];
    return [
      ...requiredAntiAffinity(source.spec).map((term) => ({
        counter: groupOf(term).repeller(this.topology(term.topologyKey)),
        weight: 1,
      })),
      ...attractions.map(({ term, weight }) => ({
        counter: groupOf(term).attractor(this.topology(term.topologyKey)),
        weight,
      })),
    ];
  }

  private compileRules(template: PodTemplate): SchedulingRules {
    const { spec } = template;
    const nodeTest = this.nodeTestOf(spec);
    const required = requiredAffinity(spec);
    const constraints = spec.topologySpreadConstraints;
    return {
      nodeTest,
      affinity: required.map((term) => this.affinityRule(template, term, required)),
      antiAffinity: requiredAntiAffinity(spec).map((term) => this.affinityRule(template, term, [term])),
      preferences: preferredTerms(spec).map(({ term, weight }) => ({
        rule: this.affinityRule(template, term, [term]),
        weight,
      })),
      hardSpread: constraints ? this.spreadRules(template, nodeTest, constraints.filter(isHard)) : [],
      softSpread: constraints ? this.spreadRules(template, nodeTest, constraints.filter(isSoft)) : [],
    };
  }

  private affinityRule(
    template: PodTemplate,
    { topologyKey }: PodAffinityTerm,
    matched: readonly PodAffinityTerm[],
  ): AffinityRule {
    const group = this.groups.group(matched.map((term) => queryOf(term, template)));
    return { group, counter: group.counter(this.topology(topologyKey)) };
  }

  private spreadRules(
    template: PodTemplate,
    nodeTest: ClassTest,
    constraints: readonly TopologySpreadConstraint[],
  ): SpreadRule[] {
    return constraints.map((constraint) => {
      const query = queryOf(constraint, template);
      const { requirements } = query;
      // An empty selector matches the incoming pod, yet upstream counts no running pod for it.
      const group = this.groups.group([requirements?.length === 0 ? { ...query, requirements: undefined } : query]);
      const scope = this.scopeOf(
        template.spec,
        nodeTest,
        constraint,
        constraints.map(({ topologyKey }) => topologyKey),
      );
      return {
        group,
        scope,
        counter: group.counter(this.topology(constraint.topologyKey), scope),
        maxSkew: constraint.maxSkew,
        minDomains: constraint.minDomains ?? 1,
        honorsAffinity: constraint.nodeAffinityPolicy !== 'Ignore',
        honorsTaints: constraint.nodeTaintsPolicy === 'Honor',
        selfMatch: requirements && meetsAll(requirements, template.labels) ? 1 : 0,
      };
    });
  }

  private defaultSpread(template: PodTemplate, nodeTest: ClassTest): SpreadRule[] {
    const { siblings, namespace, spec } = template;
    if (!siblings || spec.profile?.defaultSpread) return [];
    const group =
      siblings === 'own'
        ? this.groups.groupOfOne(template)
        : this.groups.group([{ requirements: requirementsOf(siblings), namespaces: [namespace] }]);
    const scope = this.scopeOf(spec, nodeTest, {}, []);
    return DEFAULT_SPREAD.map(({ topologyKey, maxSkew }) => ({
      group,
      scope,
      counter: group.counter(this.topology(topologyKey), scope),
      maxSkew,
      minDomains: 1,
      honorsAffinity: true,
      honorsTaints: false,
      selfMatch: 1,
    }));
  }

  private scopeOf(
    spec: PodSpec,
    nodeTest: ClassTest,
    policies: Partial<TopologySpreadConstraint>,
    requiredKeys: readonly string[],
  ): SpreadScope {
    const honorsAffinity = policies.nodeAffinityPolicy !== 'Ignore';
    const honorsTaints = policies.nodeTaintsPolicy === 'Honor';
    return memo(
      memo(this.scopesByTest, nodeTest, () => new Map<string, SpreadScope>()),
      `${honorsAffinity},${honorsTaints},${requiredKeys}`,
      () => {
        // The pod selects every node that it may use, and those have to be found in any case.
        const test = new ClassTest(
          (node) =>
            (!honorsAffinity || nodeTest.passes(node) || podSelectsNode(spec, node)) &&
            (!honorsTaints || !blockingTaint(node.taints, spec.tolerations)),
        );
        const scope = new SpreadScope(
          test,
          requiredKeys.map((key) => this.topology(key)),
          this.nodes,
        );
        this.scopes.push(scope);
        return scope;
      },
    );
  }
}

function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}

function isSoft(constraint: TopologySpreadConstraint): boolean {
  return !isHard(constraint);
}
