import { declaredInjector, matches } from './declared';
import { IncomingPod, Injector, InjectorSettings } from './injector';
import { istio } from './istio';
import { linkerd } from './linkerd';
import { InjectionDescription } from '../../cluster/description';
import { Addition, containerNamed, withAddition } from '../addition';
import { Objection, Review } from '../plugin';

export interface WebhookSettings extends Omit<InjectorSettings, 'declaredSize'> {
  readonly injections: readonly InjectionDescription[];
}

export interface WebhookReview extends Pick<Review, 'spec' | 'refusal'> {
  readonly additions: readonly Addition[];
  readonly assumptions: readonly Objection[];
}

/** The cluster's mutating webhooks: the meshes, then the declared injections in their order. */
export class Webhooks {
  private readonly injectors: readonly Injector[];

  constructor(private readonly settings: WebhookSettings) {
    this.injectors = [istio, linkerd, ...settings.injections.map(declaredInjector)];
  }

  public review(incoming: IncomingPod): WebhookReview {
    const { minor, featureGates, partial, injections } = this.settings;
    const declaredSize = (name: string) =>
      injections
        .filter((injection) => matches(injection, incoming))
        .map((injection) => containerNamed(name, injection))
        .find(Boolean)?.resources;
    const settings = { minor, featureGates, partial, declaredSize };
    const additions: Addition[] = [];
    const assumptions: Objection[] = [];
    let pod = incoming;
    for (const injector of this.injectors) {
      const injected = injector(pod, settings);
      if (!injected) continue;
      const { addition, refusal, assumption } = injected;
      if (refusal) return { spec: pod.spec, additions, assumptions, refusal: { message: refusal } };
      if (assumption) assumptions.push({ message: assumption });
      if (!addition) continue;
      additions.push(addition);
      pod = { ...pod, spec: withAddition(pod.spec, addition) };
    }
    return { spec: pod.spec, additions, assumptions };
  }
}
