import { namesModel, NVIDIA_CLASSES, NVIDIA_DRIVER, undeclaredIn } from './nvidia';
import { readDeviceObjects } from './objects';
import { Device, DeviceSupply } from './supply';
import { CompiledSelector, compileSelector } from '../../cel';
import { memo } from '../../kube/collections';
import { CLASS_RESOURCE_PREFIX, DeviceClass, DeviceSelector, ExactRequest } from '../../kube/devices';
import { newestFirst } from '../../kube/objects';
import { isGateOn } from '../../kube/releases';
import { isTolerated } from '../../kube/taints';
import { Entry, Inventory } from '../inventory';
import { Remarks } from '../remarks';

/** How a device stands to a request. */
export enum Match {
  OTHER_CLASS,
  NOT_SELECTED,
  /** A selector fails on it with an error. */
  FAILS,
  TAINTED,
  USABLE,
}

/** A class, some selectors and some tolerations, tried on every device. */
export interface Matches {
  readonly className: string;
  /** By device id. */
  readonly byDevice: Uint8Array;
  /** By device id, why a selector fails on it. */
  readonly errors: ReadonlyMap<number, string>;
  /** What was taken for granted, as sentences. */
  readonly assumptions: ReadonlySet<string>;
}

interface KnownClass {
  readonly extendedResourceName?: string;
  readonly expressions: readonly string[];
  /** For a class of NVIDIA's that the input does not show: the `type` of its devices. */
  readonly type?: string;
}

/** The DeviceClasses, and which devices each request may take. A selector is evaluated once for each device. */
export class DeviceMatcher {
  public readonly classes = new Map<string, KnownClass>();
  private readonly compiled = new Map<string, CompiledSelector>();
  private readonly results = new Map<string, (boolean | string)[]>();
  private readonly matches = new Map<string, Matches>();
  private readonly servesResources: boolean;

  constructor(
    inventory: Inventory,
    private readonly supply: DeviceSupply,
    private readonly remarks: Remarks,
  ) {
    this.servesResources = isGateOn('DRAExtendedResource', inventory.release);
    if (supply.all.some(({ declared }) => declared)) {
      for (const [type, { name, extendedResourceName }] of Object.entries(NVIDIA_CLASSES)) {
        this.classes.set(name, { extendedResourceName, expressions: [], type });
      }
    }
    // Of two classes for one extended resource the newer serves it, and then the first by name.
    const entries = newestFirst(
      readDeviceObjects<DeviceClass>(inventory, 'DeviceClass', remarks),
      ({ object }) => object,
    );
    for (const entry of entries.reverse()) {
      const { selectors, extendedResourceName } = entry.object.spec ?? {};
      if (!this.compiles(selectors, entry, 'spec')) continue;
      this.classes.set(entry.name, { extendedResourceName, expressions: expressionsOf(selectors) });
    }
  }

  /** The name of the class that serves an extended resource, on nodes that do not list it. */
  public classServing(resource: string): string | undefined {
    if (!this.servesResources) return undefined;
    return [...this.classes]
      .reverse()
      .find(
        ([name, { extendedResourceName }]) =>
          resource === extendedResourceName || resource === CLASS_RESOURCE_PREFIX + name,
      )?.[0];
  }

  /** Reports each expression that the API server would refuse. What a cluster holds has compiled there. */
  public compiles(selectors: readonly DeviceSelector[] | undefined, { index, snapshot }: Entry, path: string): boolean {
    const problems = (snapshot ? [] : expressionsOf(selectors)).flatMap((expression, at) => {
      const { invalid } = this.compile(expression);
      const field = `${path}.selectors[${at}].cel.expression`;
      return invalid ? [{ index, field, message: `${field}: does not compile: ${invalid}` }] : [];
    });
    this.remarks.invalid.push(...problems);
    return problems.length === 0;
  }

  /** The request's class has to exist. */
  public of({ deviceClassName: className = '', selectors, tolerations }: ExactRequest): Matches {
    const own = expressionsOf(selectors);
    return memo(this.matches, JSON.stringify([className, own, tolerations]), () => {
      const { expressions, type } = this.classes.get(className)!;
      const errors = new Map<number, string>();
      const assumptions = new Set<string>();
      const verdictOn = (device: Device): Match => {
        if (type && (device.driver !== NVIDIA_DRIVER || device.spec.attributes?.type?.string !== type)) {
          return Match.OTHER_CLASS;
        }
        for (const list of [expressions, own]) {
          for (const expression of list) {
            const result = this.evaluate(expression, device, assumptions);
            if (result === true) continue;
            if (result === false) return list === own ? Match.NOT_SELECTED : Match.OTHER_CLASS;
            errors.set(device.id, `${quoted(expression)} fails on device ${device.spec.name}: ${result}`);
            return Match.FAILS;
          }
        }
        if (device.spec.consumesCounters?.length) assumptions.add(SHARES_COUNTERS);
        return device.taints.every((taint) => isTolerated(taint, tolerations)) ? Match.USABLE : Match.TAINTED;
      };
      return { className, byDevice: Uint8Array.from(this.supply.all, verdictOn), errors, assumptions };
    });
  }

  private compile(expression: string): CompiledSelector {
    return memo(this.compiled, expression, () => compileSelector(expression));
  }

  private evaluate(expression: string, device: Device, assumptions: Set<string>): boolean | string {
    const assume = (why: string) => Boolean(assumptions.add(`The selector ${quoted(expression)} ${why}`));
    const { test, unsupported, invalid } = this.compile(expression);
    if (!test) return assume(`cannot be evaluated here: ${unsupported ?? invalid}. It is taken to match every device.`);
    const result = (memo(this.results, expression, () => [])[device.id] ??= test(device));
    const { declared } = device;
    if (!declared || result === true) return result;
    const unknown = undeclaredIn(expression, declared) ?? (namesModel(expression, declared) && 'exact productName');
    return unknown ? assume(`reads a GPU's ${unknown}, which its pool does not tell. It is taken to match.`) : result;
  }
}

const SHARES_COUNTERS =
  'It may take partitions of a device, which share counters. Those are not modelled: each partition is taken to be there beside the others.';

export function expressionsOf(selectors: readonly DeviceSelector[] = []): string[] {
  return selectors.map(({ cel }) => cel?.expression ?? '');
}

const MOST_QUOTED = 200;

/** On one line. */
export function quoted(expression: string): string {
  const text = expression.trim().replace(/\s+/g, ' ');
  return `\`${text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text}\``;
}
