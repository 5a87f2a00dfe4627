import { existsIn, Shape } from './shape';
import { didYouMean, either, formatPath, joinFields, Path, quote } from './wording';
import { GATES } from '../releases';

/** How many levels up and down a field's proper place is looked for. */
const MAX_DISTANCE = 4;

export interface UnknownField {
  readonly message: string;
  /** The struct has a field that is spelt nearly the same. */
  readonly isMisspelt: boolean;
  /** A struct nearby has a field of this name. */
  readonly isMisplaced: boolean;
}

/** Why the struct at `path` under `root` cannot have a field of this name, and what was probably meant. */
export function explainUnknownField(
  root: Shape,
  path: Path,
  name: string,
  minor: number,
  rootPath: Path,
): UnknownField {
  const lineage = [root];
  for (const step of path) {
    const parent = lineage[lineage.length - 1];
    lineage.push(parent.item ?? parent.fields!.get(step as string)!);
  }
  const fields = lineage[path.length].fields!;
  const field = fields.get(name);
  if (field) {
    const change = minor < field.added ? `1.${field.added} adds it` : `1.${field.removed} removed it`;
    const gate = minor < field.added ? whenItCounts(field) : '';
    const message = `unknown field ${quote(name)} in Kubernetes 1.${minor}: ${change}${gate}`;
    return { message, isMisspelt: false, isMisplaced: false };
  }
  const known = [...fields].filter(([, shape]) => existsIn(shape, minor)).map(([key]) => key);
  const spelling = didYouMean(name, known);
  const home = homeOf(name, lineage, path);
  const place = home === undefined ? '' : `; it belongs at ${joinFields(formatPath(rootPath), home)}`;
  const choices = known.length <= 8 ? `; the fields here are ${either(known).replace(' or ', ' and ')}` : '';
  return {
    message: `unknown field ${quote(name)}${place + spelling || choices}`,
    isMisspelt: spelling !== '',
    isMisplaced: home !== undefined,
  };
}

function whenItCounts({ gate, added }: Shape): string {
  if (typeof gate !== 'string') return '';
  const { onFrom } = GATES[gate];
  if (onFrom === undefined) return `, behind the feature gate ${gate}`;
  return onFrom > added ? `, and it takes effect from 1.${onFrom}` : '';
}

/** The nearest place that does have such a field. */
function homeOf(name: string, lineage: readonly Shape[], path: Path): string | undefined {
  for (let distance = 1; distance <= MAX_DISTANCE; distance++) {
    let levelsUp = 0;
    for (let depth = path.length; depth >= 0 && levelsUp <= distance; depth--) {
      if (!lineage[depth].fields) continue;
      const below = findBelow(lineage[depth], name, distance - levelsUp++);
      if (below !== undefined) return joinFields(formatPath(path.slice(0, depth)), below);
    }
  }
  return undefined;
}

function findBelow(shape: Shape, name: string, levelsDown: number): string | undefined {
  if (shape.type === 'list') {
    const below = findBelow(shape.item!, name, levelsDown);
    return below === undefined ? undefined : `[].${below}`;
  }
  if (levelsDown === 0) return shape.fields?.has(name) ? name : undefined;
  for (const [key, child] of shape.fields ?? []) {
    const below = findBelow(child, name, levelsDown - 1);
    if (below !== undefined) return joinFields(key, below);
  }
  return undefined;
}
