import { IConstruct } from 'constructs';
import { FieldProblem } from '../input/cluster/field';
import { InputError } from '../kube/errors';
import { labelValueProblem, qualifiedNameProblem } from '../kube/names';
import { nearest } from '../kube/nearest';
import { Labels } from '../kube/types';

/** A construct, or the name of a static factory. Every message begins with it. */
export type Place = IConstruct | string;

export function refuse(place: Place, message: string): never {
  throw new Error(`${place}: ${message}`);
}

/** Gives an InputError from `read` the place that it lacks. */
export function blame<T>(place: Place, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) refuse(place, error.message);
    throw error;
  }
}

export function show(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

export function checkCount(
  place: Place,
  prop: string,
  value: number,
  least = 0,
  most = Number.MAX_SAFE_INTEGER,
): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  return refuse(place, `${prop} must be a whole number, ${range}, not ${show(value)}`);
}

export function checkText(
  place: Place,
  what: string,
  text: string,
  problemOf: (text: string) => string | undefined,
): string {
  const problem = typeof text === 'string' ? problemOf(text) : 'must be a string';
  return problem === undefined ? text : refuse(place, `illegal ${what} ${show(text)}: ${problem}`);
}

/** The name of a pool or a zone, which becomes a label's value. */
export function checkName(place: Place, what: string, name: string): string {
  return checkText(place, what, name, (text) => (text === '' ? 'must not be empty' : labelValueProblem(text)));
}

export function checkLabels(place: Place, prop: string, labels: Labels = {}): Labels {
  for (const [key, value] of Object.entries(labels)) {
    checkText(place, `key in ${prop}`, key, qualifiedNameProblem);
    checkText(place, `value of ${key} in ${prop}`, value, labelValueProblem);
  }
  return { ...labels };
}

export function checkList<T>(place: Place, prop: string, items: readonly T[] = []): T[] {
  return Array.isArray(items) ? [...items] : refuse(place, `${prop} must be a list, not ${show(items)}`);
}

export function checkNotEmpty<T>(place: Place, prop: string, items: readonly T[] | undefined): T[] {
  const list = checkList(place, prop, items);
  return list.length > 0 ? list : refuse(place, `${prop} must list at least one`);
}

export function checkKnown<T extends string>(place: Place, what: string, value: T, known: readonly string[]): T {
  return known.includes(value) ? value : refuseUnknown(place, what, value, known);
}

export function refuseUnknown(place: Place, what: string, value: string, known: readonly string[]): never {
  const meant = nearest(String(value), known);
  const choices = known.length === 0 ? 'None is declared' : `The known ones are ${known.join(', ')}`;
  return refuse(place, `unknown ${what} ${show(value)}. ${meant ? `Did you mean ${meant}? ` : ''}${choices}`);
}

/** The path that a construct will have, for checks that come before `super`. */
export function placeOf(scope: IConstruct, id: string): string {
  return scope.node.path === '' ? id : `${scope.node.path}/${id}`;
}

/** Runs a reader of the cluster file on a prop, and refuses what it does. */
export function readAsInFile<T>(place: Place, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof FieldProblem) refuse(place, `${error.field}: ${error.message}`);
    throw error;
  }
}
