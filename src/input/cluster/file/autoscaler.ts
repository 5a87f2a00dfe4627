import { AUTOSCALER_NAMES, PoolDescription } from '../description';
import { Field } from '../field';

export function readAutoscaler(pool: Field): Pick<PoolDescription, 'autoscaler' | 'groupTemplate' | 'minValues'> {
  const template = pool.at('groupTemplate').optional?.only(['cloudPicksZone', 'hiddenLabels', 'hiddenResources']);

  const minValues = pool.at('minValues').optional?.entries();
  return {
    autoscaler: pool.at('autoscaler').optional?.oneOf(AUTOSCALER_NAMES),
    groupTemplate: template && {
      cloudPicksZone: template.at('cloudPicksZone').optional?.boolean(),
      hiddenLabels: template.at('hiddenLabels').optional?.strings(),
      hiddenResources: template.at('hiddenResources').optional?.strings(),
    },
    minValues: minValues && Object.fromEntries(minValues.map(([key, count]) => [key, count.count()])),
  };
}
