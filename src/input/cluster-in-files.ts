import { ClusterReading, readCluster, readWholeCluster } from './cluster';
import { ClusterDescription } from './cluster/description';
import { FileObjects } from './files';
import { memo } from '../kube/collections';
import { InputError } from '../kube/errors';
import { printable } from '../kube/printable';

const readings = new WeakMap<FileObjects, ClusterReading>();

/** It is made once, however many steps of a command ask for it. */
export function readingOfFiles(files: FileObjects): ClusterReading {
  return memo(readings, files, () => readCluster(files.objects));
}

/** The cluster that the files describe. Throws an `InputError` with the file and line of each problem. */
export function clusterIn(files: FileObjects): ClusterDescription {
  const { cluster, problems } = readingOfFiles(files);
  if (problems.length === 0) return cluster;
  const lines = problems.map(({ index, field, message }) => {
    const { file, line } = files.origins[index];
    return printable(
      `${file}:${field ? files.lineOf(index, field) : line}: ${field && !message.includes(field) ? `${field}: ` : ''}${message}`,
    );
  });
  throw new InputError(['The cluster cannot be read.', ...lines].join('\n  '));
}

/**
 * `readWholeCluster` for what was read from files. Throws an `InputError` with the file and line of a problem, a Node's
 * too.
 */
export function wholeClusterIn(files: FileObjects): ClusterDescription {
  const {
    cluster,
    problems: [problem],
  } = readWholeCluster(files.objects);
  if (problem === undefined) return cluster;
  // This throws, with all of them, if any problem is a pool's.
  clusterIn(files);
  const { index, field = '', message } = problem;
  throw new InputError(
    `${files.origins[index].file}:${files.lineOf(index, field)}: the Node cannot be read: ${field}: ${message}`,
  );
}
