import { contradiction, contradictsWritten } from './contradiction';
import { Editor } from './editor';
import { DIRECT, having, StatedWish, With } from './wish';
import { comparesNumbers, toleratesValue } from '../../kube/taints';
import { Toleration } from '../../kube/types';

/**
 * The first toleration that matches a taint decides how long a pod stays, so two that disagree are never both written.
 */
export function writeTolerations(editor: Editor, wishes: readonly StatedWish[]): void {
  const wanted = having('toleration', wishes);
  if (wanted.length === 0) return;
  const written = editor.list<Toleration>('tolerations');

  const isGranted = (wish: With<'toleration'>): boolean => {
    const { toleration } = wish;
    const rivals = wanted.filter((other) => disagree(toleration, other.toleration));
    if (rivals.some(({ nearness }) => nearness > wish.nearness)) return false;
    const rival = rivals.find(({ nearness }) => nearness === wish.nearness);
    if (rival) contradiction([wish, rival], difference(toleration, rival.toleration));

    const own = written.find((other) => covers(other, toleration));
    if (
      own &&
      wish.nearness === DIRECT &&
      toleration.tolerationSeconds !== undefined &&
      own.tolerationSeconds !== toleration.tolerationSeconds
    ) {
      contradictsWritten([wish], 'tolerations', difference(toleration, own));
    }
    return own === undefined;
  };
  editor.add(
    ['tolerations'],
    wanted.filter(isGranted).map(({ toleration }) => toleration),
    wanted,
  );
}

/** Whether `wide` tolerates every taint that `narrow` does. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  return (
    (!wide.effect || wide.effect === narrow.effect) &&
    (!wide.key || wide.key === narrow.key) &&
    (wide.operator === 'Exists' ||
      (narrow.operator === 'Exists' || comparesNumbers(narrow)
        ? wide.operator === narrow.operator && wide.value === narrow.value
        : toleratesValue(wide, narrow.value ?? '')))
  );
}

function disagree(left: Toleration, right: Toleration): boolean {
  return left.tolerationSeconds !== right.tolerationSeconds && (covers(left, right) || covers(right, left));
}

function difference(left: Toleration, right: Toleration): string {
  const [one, other] = [left, right].map(({ tolerationSeconds }) =>
    tolerationSeconds === undefined ? 'for good' : `for ${tolerationSeconds} s`,
  );
  return `one tolerates ${left.key} ${one}, and one ${other}`;
}
