import { unlessEmpty } from '../../../kube/collections';
import { ProfileSettings, SCORE_PLUGINS } from '../../../kube/scheduler-profile';
import { Field } from '../field';

const EXTENSION_POINTS =
  'multiPoint preEnqueue queueSort preFilter filter postFilter preScore score reserve permit preBind bind postBind';

const FILTER_PLUGINS = `NodeUnschedulable NodeName TaintToleration NodeAffinity NodePorts NodeResourcesFit VolumeRestrictions
  NodeVolumeLimits VolumeBinding VolumeZone PodTopologySpread InterPodAffinity`;

const OTHER_BUILT_IN_PLUGINS = `SchedulingGates PrioritySort DefaultPreemption ImageLocality DefaultBinder DynamicResources
  NodeDeclaredFeatures GangScheduling EBSLimits GCEPDLimits AzureDiskLimits CinderLimits`;

const words = (text: string) => text.split(/\s+/);

/** What a profile's `plugins` change: scores and their weights, filters that are off, and plugins that we lack. */
export function readPlugins(plugins: Field): Pick<ProfileSettings, 'scoreWeights' | 'disabledFilters' | 'assumptions'> {
  const points = plugins.entries().map(([point]) => point);
  const listed = (point: string, list: 'enabled' | 'disabled') =>
    plugins
      .at(point)
      .only(['enabled', 'disabled'])
      .at(list)
      .items()
      .map((item) => ({
        name: item.only(['name', 'weight']).at('name').string(),
        weight: item.at('weight').optional?.count() || 1,
      }));
  // What an extension point says of a plugin comes before what `multiPoint` says. Zero is off; undefined is unchanged.
  const weightAt = (point: string, plugin: string): number | undefined =>
    listed(point, 'enabled').find(({ name }) => name === plugin)?.weight ??
    (listed(point, 'disabled').some(({ name }) => name === plugin || name === '*') ? 0 : undefined) ??
    (point === 'multiPoint' ? undefined : weightAt('multiPoint', plugin));

  const builtIn = [...SCORE_PLUGINS, ...words(FILTER_PLUGINS), ...words(OTHER_BUILT_IN_PLUGINS)];
  const enabled = new Set(points.flatMap((point) => listed(point, 'enabled').map(({ name }) => name)));
  const assumptions = [
    ...points
      .filter((point) => !words(EXTENSION_POINTS).includes(point))
      .map((point) => `Its extension point ${point} is not modelled, and is assumed to change nothing.`),
    ...[...enabled]
      .filter((name) => !builtIn.includes(name))
      .map((name) => `Its plugin ${name} is not modelled, and is assumed to change nothing.`),
  ];
  if (weightAt('postFilter', 'DefaultPreemption') === 0) {
    assumptions.push('It runs without DefaultPreemption, yet its pods are taken to preempt others as usual.');
  }
  const weights = SCORE_PLUGINS.map((plugin) => [plugin, weightAt('score', plugin)] as const);
  return {
    scoreWeights: unlessEmpty(Object.fromEntries(weights.filter(([, weight]) => weight !== undefined))),
    disabledFilters: unlessEmpty(words(FILTER_PLUGINS).filter((plugin) => weightAt('filter', plugin) === 0)),
    assumptions,
  };
}
