import { Finding } from '../api/finding';
import { Origin } from '../api/origin';
import { counted } from '../kube/wording';

/** `Deployment default/web` for the id `Deployment/default/web`. */
export function describeWorkload(id: string): string {
  return id.replace('/', ' ');
}

/** `app.yaml:12`, which terminals and editors turn into a link. */
export function fileAndLine({ file, line }: Origin): string | undefined {
  return file === undefined || line === undefined ? file : `${file}:${line}`;
}

/** What a user would look for first, then the other names: `shop/redis (StatefulSet default/shop-redis)`. */
export function describeSubject(origin: Origin, workload: string | undefined): string {
  const places = [origin.constructPath, fileAndLine(origin)].filter(Boolean);
  const [first = '', ...others] = [places[0], workload && describeWorkload(workload), places[1]].filter(Boolean);
  return others.length > 0 ? `${first} (${others.join(', ')})` : first;
}

/** `40 workloads`, for findings that are shown as one. */
export function countSubjects(findings: readonly Finding[]): string {
  return counted(new Set(findings.map(({ workload }) => workload)).size, 'workload');
}
