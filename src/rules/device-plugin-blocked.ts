import { Observation, Rule } from './rule';
import { asDevicePlugin, DevicePlugin } from './shared/device-plugins';
import { describeNodes, untolerated } from './shared/nodes';
import { Analysis } from '../analysis/analysis';
import { NodeKind } from '../analysis/eligibility';
import { Severity } from '../api/finding';
import { isDaemon, Workload } from '../input/workload';
import { podSelectsNode } from '../kube/selectors';
import { formatTaint } from '../kube/taints';
import { listed } from '../kube/wording';
import { nodeAffinity } from '../scheduler/filters/node-affinity';
import { nodeRequirements } from '../scheduler/node-classes';
import { podField } from '../workloads/field-map';

/** Labels that feature discovery puts on a node with the device once it is up, so that no pool declares them. */
const DISCOVERED_LABEL = /(^|\.)feature\.node\.kubernetes\.io\/|\.present$|\.deploy\.device-plugin$/;

export const devicePluginBlocked: Rule = {
  id: 'device-plugin-blocked',
  check(analysis) {
    const plugins = analysis.model.workloads.filter(isDaemon).flatMap((workload) => asDevicePlugin(workload) ?? []);
    return plugins.flatMap((plugin) => observe(plugin, plugins, analysis) ?? []);
  },
};

function observe(
  { workload, resources }: DevicePlugin,
  plugins: readonly DevicePlugin[],
  analysis: Analysis,
): Observation | undefined {
  const { simulation, eligibility, model } = analysis;
  const set = simulation.sets.get(workload.id);
  if (!set || !resources || workload.foreign) return undefined;
  const devicesOn = ({ sizes }: NodeKind) =>
    simulation.cluster.resources.names.filter((name, at) => resources.test(name) && sizes.some((size) => size[at] > 0));
  // Pools may each have a plugin of their own, and one of an unknown vendor may offer anything.
  const peers = plugins.filter((other) => (other.resources ?? resources) === resources).map((other) => other.workload);
  const equipped = eligibility.all(set).filter((kind) => devicesOn(kind).length > 0);
  const unserved = equipped.filter((kind) => !peers.some((peer) => serves(peer, kind, analysis)));
  const loss = (kinds: readonly NodeKind[]) =>
    `This device plugin cannot run on ${describeNodes(kinds)}, so it offers no ${listed(kinds.flatMap(devicesOn))} there`;

  const blocked = unserved.filter((kind) => pluginSelects(workload, kind, analysis));
  if (blocked.length > 0) {
    const taints = listed(
      blocked.flatMap((kind) => untolerated(analysis.eligibility.lastingTaints(kind), workload)).map(formatTaint),
    );
    return {
      workload,
      field: podField(workload, 'tolerations'),
      message: `${loss(blocked)}: it does not tolerate ${taints}.`,
    };
  }
  // Nodes that it leaves out on purpose may be another plugin's.
  if (unserved.length === 0 || equipped.some((kind) => peers.some((peer) => pluginSelects(peer, kind, analysis)))) {
    return undefined;
  }
  return {
    workload,
    field: podField(workload, workload.written.nodeSelector ? 'nodeSelector' : 'affinity.nodeAffinity'),
    message: `${loss(unserved)}. They are ${nodeAffinity.reject(workload.written, unserved[0].node, model.minor).detail()}.`,
    hints: ['Label those nodes, or select a label that they have.'],
    severity: model.partial ? Severity.WARNING : undefined,
  };
}

function serves(plugin: Workload, kind: NodeKind, analysis: Analysis): boolean {
  if (
    plugin.running.length > 0 &&
    kind.members.some(({ pods }) => pods.some(({ template }) => template.owner === plugin.id))
  ) {
    return true;
  }
  return (
    pluginSelects(plugin, kind, analysis) && untolerated(analysis.eligibility.lastingTaints(kind), plugin).length === 0
  );
}

function pluginSelects({ written }: Workload, { node: { name, labels } }: NodeKind, { model }: Analysis): boolean {
  const assumed = nodeRequirements(written).filter(
    ({ key, operator }) => model.partial && DISCOVERED_LABEL.test(key) && (operator === 'In' || operator === 'Exists'),
  );
  return podSelectsNode(written, {
    name,
    labels: { ...Object.fromEntries(assumed.map(({ key, values }) => [key, values?.[0] ?? ''])), ...labels },
  });
}
