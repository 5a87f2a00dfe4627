import { unlessEmpty } from '../../../kube/collections';
import { DEFAULT_SCHEDULER, ProfileSettings, SCORE_PLUGINS, SCORING_STRATEGIES } from '../../../kube/scheduler-profile';
import { Field } from '../field';
import { between, readAddedAffinity, readDefaultSpread, readDistinct, readShape } from '../scheduler/settings';

const FIELDS: readonly (keyof ProfileSettings)[] = [
  'schedulerName',
  'scoringStrategy',
  'resourceWeights',
  'shape',
  'addedAffinity',
  'defaultSpread',
  'scoreWeights',
  'disabledFilters',
  'ignoredResources',
  'assumptions',
];

export function readSchedulerProfiles(list: Field): ProfileSettings[] {
  return readDistinct(list, (item) => readProfile(item.only(FIELDS)));
}

function readProfile(profile: Field): ProfileSettings {
  const [name, shape, spread] = ['schedulerName', 'shape', 'defaultSpread'].map((key) => profile.at(key));
  const scoringStrategy = profile.at('scoringStrategy').optional?.oneOf(SCORING_STRATEGIES);
  const hasShape = scoringStrategy === 'RequestedToCapacityRatio';
  if (!hasShape) shape.optional?.refuse('is only for the scoringStrategy RequestedToCapacityRatio');
  const weights = (map: Field, read: (weight: Field) => number) =>
    unlessEmpty(Object.fromEntries(map.entries().map(([key, weight]) => [key, read(weight)])));
  const texts = (key: string) => unlessEmpty(profile.at(key).strings());
  return {
    schedulerName: name.optional ? name.nonEmptyString() : DEFAULT_SCHEDULER,
    scoringStrategy,
    resourceWeights: weights(profile.at('resourceWeights'), (weight) => between(1, 100, weight)),
    shape: hasShape ? readShape(shape) : undefined,
    addedAffinity: readAddedAffinity(profile.at('addedAffinity')),
    defaultSpread: spread.optional && readDefaultSpread(spread),
    scoreWeights: weights(profile.at('scoreWeights').only(SCORE_PLUGINS), (weight) => weight.count()),
    disabledFilters: texts('disabledFilters'),
    ignoredResources: texts('ignoredResources'),
    assumptions: texts('assumptions'),
  };
}
