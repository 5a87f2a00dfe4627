import { isDeepStrictEqual } from 'node:util';
import { readPlugins } from './plugins';
import { between, readAddedAffinity, readDefaultSpread, readDistinct, readShape } from './settings';
import { unlessEmpty } from '../../../kube/collections';
import { DEFAULT_SCHEDULER, ProfileSettings, SCORING_STRATEGIES } from '../../../kube/scheduler-profile';
import { Declaration } from '../declaration';
import { Field } from '../field';

const API_VERSION = 'kubescheduler.config.k8s.io/v1';

const FIELDS = `apiVersion kind metadata profiles extenders parallelism leaderElection clientConnection enableProfiling
  enableContentionProfiling percentageOfNodesToScore podInitialBackoffSeconds podMaxBackoffSeconds delayCacheUntilActive`;

/** The arguments that change a score in ways that are not modelled, with their defaults. */
const UNMODELLED_ARGUMENTS = [
  ['InterPodAffinity', 'hardPodAffinityWeight', 1],
  ['InterPodAffinity', 'ignorePreferredTermsOfExistingPods', false],
  [
    'NodeResourcesBalancedAllocation',
    'resources',
    [
      { name: 'cpu', weight: 1 },
      { name: 'memory', weight: 1 },
    ],
  ],
] as const;

/** A KubeSchedulerConfiguration. One that has no profile for the default scheduler is taken to be a second scheduler's. */
export function readSchedulerConfiguration(configuration: Field, index: number): Declaration {
  if (configuration.at('apiVersion').value !== API_VERSION) configuration.at('apiVersion').mustBe(API_VERSION);
  configuration.only(FIELDS.split(/\s+/));
  const given = configuration.at('profiles');
  const list = given.items().length > 0 ? given : new Field([{}], given.path);
  const extenders = configuration.at('extenders').items();
  const profiles = readDistinct(list, (profile) => readProfile(profile, list.items().length === 1, extenders));
  return { zones: [], pools: [], schedulerProfiles: profiles.map((profile) => ({ ...profile, index })) };
}

function readProfile(profile: Field, isAlone: boolean, extenders: readonly Field[]): ProfileSettings {
  profile.only(['schedulerName', 'plugins', 'pluginConfig', 'percentageOfNodesToScore']);
  const argumentsOf = readArguments(profile.at('pluginConfig'));
  const fit = argumentsOf('NodeResourcesFit', ['scoringStrategy', 'ignoredResources', 'ignoredResourceGroups']);
  const ignored = [
    ...fit.at('ignoredResources').items(),
    ...fit.at('ignoredResourceGroups').items(),
    ...extenders
      .flatMap((extender) => extender.at('managedResources').items())
      .filter((resource) => resource.at('ignoredByScheduler').optional?.boolean())
      .map((resource) => resource.at('name')),
  ];
  const { assumptions = [], ...plugins } = readPlugins(profile.at('plugins'));
  const unmodelled = UNMODELLED_ARGUMENTS.filter(
    ([plugin, key, usual]) => !isDeepStrictEqual(argumentsOf(plugin).at(key).value ?? usual, usual),
  );
  const name = profile.at('schedulerName');
  return {
    schedulerName: isAlone && !name.optional ? DEFAULT_SCHEDULER : name.nonEmptyString(),
    ...readScoringStrategy(fit.at('scoringStrategy')),
    addedAffinity: readAddedAffinity(argumentsOf('NodeAffinity', ['addedAffinity']).at('addedAffinity')),
    defaultSpread: readSpreadArguments(argumentsOf('PodTopologySpread', ['defaultingType', 'defaultConstraints'])),
    ...plugins,
    ignoredResources: unlessEmpty(ignored.map((resource) => resource.string())),
    assumptions: unlessEmpty([
      ...assumptions,
      ...unmodelled.map(([plugin, key]) => `The argument ${key} of ${plugin} is not modelled. Its default is used.`),
      ...(extenders.length > 0 ? ['Its extenders are not modelled, and are assumed to change nothing.'] : []),
    ]),
  };
}

/** Gives a plugin's arguments, which may have no keys but those that are known. */
function readArguments(pluginConfig: Field): (plugin: string, known?: readonly string[]) => Field {
  const byPlugin = new Map<string, Field>();
  for (const item of pluginConfig.items()) {
    const name = item.only(['name', 'args']).at('name');
    if (byPlugin.has(name.string())) name.refuse(`${name.string()} is configured twice`);
    byPlugin.set(name.string(), item.at('args'));
  }
  return (plugin, known) => {
    const found = byPlugin.get(plugin) ?? new Field(undefined);
    return known ? found.only(['apiVersion', 'kind', ...known]) : found;
  };
}

function readScoringStrategy(strategy: Field): Pick<ProfileSettings, 'scoringStrategy' | 'resourceWeights' | 'shape'> {
  if (!strategy.optional) return {};
  const type = strategy.only(['type', 'resources', 'requestedToCapacityRatio']).at('type').oneOf(SCORING_STRATEGIES);
  const weights = strategy
    .at('resources')
    .items()
    .map((item) => {
      const weight = item.only(['name', 'weight']).at('weight');
      return [item.at('name').string(), weight.value ? between(1, 100, weight) : 1];
    });
  return {
    scoringStrategy: type,
    resourceWeights: unlessEmpty(Object.fromEntries(weights)),
    shape:
      type === 'RequestedToCapacityRatio' ? readShape(strategy.at('requestedToCapacityRatio', 'shape')) : undefined,
  };
}

function readSpreadArguments(spread: Field): ProfileSettings['defaultSpread'] {
  const [type, constraints] = [spread.at('defaultingType'), spread.at('defaultConstraints')];
  if (type.value && type.oneOf(['System', 'List']) === 'List') return readDefaultSpread(constraints);
  return constraints.items().length > 0 ? constraints.refuse('needs defaultingType: List beside it') : undefined;
}
