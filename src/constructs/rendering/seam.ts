/** Everything that reaches into cdk8s or cdk8s-plus beyond their public API. */

import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { KubeObject } from '../../kube/types';
import { mark, markOf, sharedSymbol } from '../identity';

const OWN_TO_JSON = sharedSymbol('ownToJson');

/** An object's manifest before intents, from a render that has left no trace. */
export interface Draft {
  readonly manifest: KubeObject;
  /** Gives the render its side effects back, for when it stands in for cdk8s' own. */
  keep(): void;
}

/**
 * Intents edit the result of `toJson`. That runs last, on plain JSON, so it keeps the user's later calls and patches.
 */
export function replaceToJson(object: ApiObject, toJson: (object: ApiObject) => KubeObject): void {
  if (OWN_TO_JSON in object) return;
  mark(object, OWN_TO_JSON, object.toJson);
  Object.defineProperty(object, 'toJson', { value: () => toJson(object), writable: true, configurable: true });
}

/**
 * With `spread: true`, each render of a cdk8s-plus workload appends to the lists in its `scheduling`. Those are cut
 * back here.
 */
export function draftOf(object: ApiObject): Draft {
  const scheduling = (object.node.scope as { scheduling?: object } | undefined)?.scheduling;
  const lists: unknown[][] = Object.values(scheduling ?? {}).filter(Array.isArray);
  const lengths = lists.map((list) => list.length);
  let appended: unknown[][];
  try {
    const manifest = (markOf<() => KubeObject>(object, OWN_TO_JSON) ?? object.toJson).call(object);
    return { manifest, keep: () => lists.forEach((list, index) => list.push(...appended[index])) };
  } finally {
    appended = lists.map((list, index) => list.splice(lengths[index]));
  }
}

/** The methods that synthesize a whole app. */
export const APP_SYNTHS = ['synth', 'synthYaml'];

/**
 * Runs some of a construct's methods through `around`. cdk8s validates the whole app once for each chart, and tells
 * nobody which chart that is, nor where a synth begins or ends. The construct gets a subclass, because jsii calls from
 * other languages pass over methods that are set on an instance.
 */
export function aroundMethods(
  construct: IConstruct,
  names: readonly string[],
  around: (call: () => unknown) => unknown,
): void {
  const base: Record<string, (...args: unknown[]) => unknown> = Object.getPrototypeOf(construct);
  class Subclass extends (construct.constructor as new () => object) {}
  Object.defineProperty(Subclass, 'name', { value: construct.constructor.name });
  for (const name of names.filter((each) => each in base)) {
    const value = (...args: unknown[]) => around(() => base[name].apply(construct, args));
    Object.defineProperty(Subclass.prototype, name, { value, writable: true, configurable: true });
  }
  Object.setPrototypeOf(construct, Subclass.prototype);
}
