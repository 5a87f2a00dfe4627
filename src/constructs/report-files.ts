import { isAbsolute, relative, sep } from 'node:path';
import { DeclaredCluster } from './cluster-charts';
import { ReportOptions } from './cluster-props';
import { checkText, Place, refuse, show } from './props';
import { Rendering } from './rendering/render-pass';
import { PlacementReport } from '../api/report';
import { runCheck } from '../engine/run';
import { writeAtomically } from '../input/cluster/write-atomically';
import { Format, formatCheck } from '../report/formats';

/** `.sarif.json` is SARIF, so that is tried first. */
const ENDINGS: readonly [RegExp, Format][] = [
  [/\.sarif(\.json)?$/i, 'sarif'],
  [/\.json$/i, 'json'],
  [/\.html?$/i, 'html'],
];

export interface ReportFile {
  readonly path: string;
  readonly format: Format;
}

export function reportFileAt(place: Place, path: string): ReportFile {
  checkText(place, 'report path', path, () => undefined);
  const [, format] =
    ENDINGS.find(([ending]) => ending.test(path)) ??
    refuse(place, `cannot tell the format of the report ${show(path)}. End its name in .html, .sarif or .json`);
  return { path, format };
}

/** Checks a cluster once. Writing is a step of its own, so that a full disk hides no finding. */
export function checkForFiles(
  cluster: DeclaredCluster,
  renderings: readonly Rendering[],
  files: readonly ReportFile[],
  options?: ReportOptions,
): { report: PlacementReport; write(): void } {
  const { report, texts } = formatCheck(
    (look) => cluster._check(renderings, options, (objects, own, hooks) => runCheck(objects, own, { ...hooks, look })),
    files.map(({ format }) => format),
    { root: process.cwd(), defaultFile: appFile(), clusterName: () => cluster.node.id },
  );
  return {
    report,
    write: () => files.forEach(({ path }, at) => writeAtomically(path, `${texts[at]}\n`)),
  };
}

/** A construct has no file, and SARIF needs one. In another language than JavaScript, the script is jsii's own. */
function appFile(): string {
  const script = relative(process.cwd(), process.argv[1] ?? '');
  const isOwn =
    script && !isAbsolute(script) && !script.split(sep).some((part) => ['..', 'node_modules'].includes(part));
  return isOwn ? script : 'cdk8s.yaml';
}
